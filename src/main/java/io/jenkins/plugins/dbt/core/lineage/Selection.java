package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.Worded;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes what {@code dbt build --select} takes to build a node, and no node that merely has a similar name. */
public final class Selection {

    /** What is built with the node. */
    public enum Reach implements Worded {
        SELF("%s"),
        PARENTS("+%s"),
        CHILDREN("%s+");

        private final String form;

        Reach(String form) {
            this.form = form;
        }
    }

    private Selection() {}

    /** Has only the reaches with which there is something to build. */
    public static Map<Reach, String> of(Flow flow, String id) {
        Graph.Node node = flow.node(id);
        List<Reach> reaches =
                switch (node.type()) {
                    case "model", "seed", "snapshot" ->
                        node.isEphemeral() ? List.of(Reach.PARENTS, Reach.CHILDREN) : List.of(Reach.values());
                    case "source" -> List.of(Reach.CHILDREN);
                    case "exposure" -> List.of(Reach.PARENTS);
                    default -> List.of();
                };
        List<String> criteria = criteria(flow, node);
        Map<Reach, String> selections = new EnumMap<>(Reach.class);
        for (Reach reach : reaches) {
            selections.put(reach, criteria.stream().map(reach.form::formatted).collect(Collectors.joining(",")));
        }
        return selections;
    }

    /** dbt takes a path of names for a folder too, so a model beside a folder of its name also needs its file. */
    private static List<String> criteria(Flow flow, Graph.Node node) {
        if (node.type().equals("source") || node.type().equals("exposure")) {
            return List.of(
                    node.type() + ":" + safe(node.id().substring(node.type().length() + 1)));
        }
        List<String> fqn = node.about().fqn();
        String file = node.about().file();
        String path = safe(fqn.isEmpty() ? node.name() : String.join(".", fqn));
        return file != null && flow.isFolder(fqn)
                ? List.of(path, "file:" + safe(file.replaceAll(".*[/\\\\]", "")))
                : List.of(path);
    }

    /** Spaces, commas and the like mean something in a selection. dbt's wildcard matches each in its place. */
    private static String safe(String name) {
        return name.replaceAll("[^\\p{L}\\p{N}_.-]", "?");
    }
}
