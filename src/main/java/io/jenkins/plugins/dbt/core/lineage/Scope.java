package io.jenkins.plugins.dbt.core.lineage;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a flow that a project, a job or a run is about. */
public final class Scope {
    private final Flow flow;
    private final Set<String> ids;
    private final Set<String> chosen;

    private Scope(Flow flow, Set<String> ids, Collection<String> chosen) {
        this.flow = flow;
        this.ids = ids;
        this.chosen = Set.copyOf(chosen);
    }

    /** @param chosen models that count as outputs even though other models depend on them */
    public static Scope whole(Flow flow, Collection<String> chosen) {
        return new Scope(flow, flow.ids(), chosen);
    }

    /**
     * The nodes that were worked on, all that they depend on, and the exposures that read them. It is the whole flow
     * if that has none of them.
     *
     * @param worked a test among these stands for its model
     */
    public static Scope of(Flow flow, Collection<String> worked, Collection<String> chosen) {
        Set<String> targets = worked.stream()
                .flatMap(id -> flow.bearers(id).stream())
                .filter(id -> !Role.of(flow.node(id)).onlyReads())
                .collect(Collectors.toSet());
        if (targets.isEmpty()) {
            return whole(flow, chosen);
        }
        Set<String> ids = flow.upstream(targets);
        ids.addAll(Flow.reach(targets, id -> readers(flow, id), Flow.ANY_DEPTH));
        return new Scope(flow, ids, chosen);
    }

    private static List<String> readers(Flow flow, String id) {
        return flow.children(id).stream()
                .filter(child -> Role.of(flow.node(child)).onlyReads())
                .toList();
    }

    public Flow flow() {
        return flow;
    }

    public boolean has(String id) {
        return ids.contains(id);
    }

    /** Sorted. */
    public Stream<String> ids() {
        return ids.stream().sorted();
    }

    /** A model is an output if it was chosen as one, or if no model of the scope depends on it. */
    public Role role(String id) {
        Role role = Role.of(flow.node(id));
        if (role != Role.INTERMEDIATE) {
            return role;
        }
        boolean feedsModel = flow.children(id).stream()
                .anyMatch(child ->
                        (has(child) || !has(id)) && Role.of(flow.node(child)).isModel());
        return chosen.contains(id) || !feedsModel ? Role.OUTPUT : Role.INTERMEDIATE;
    }

    /** Their names, sorted. */
    public List<String> connectors() {
        return ids.stream()
                .map(flow::node)
                .filter(node -> Role.of(node) == Role.CONNECTOR)
                .map(Graph.Node::name)
                .sorted(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** The nodes that have every word in their name or relation. Names that have the text come first, short ones before long. */
    public List<Graph.Node> search(String text) {
        String wanted = lower(text).strip();
        List<String> words = List.of(wanted.split("\\s+"));
        return ids().map(flow::node)
                .filter(node -> words.stream().allMatch(searchedText(node)::contains))
                .sorted(Comparator.comparing(
                                (Graph.Node node) -> !lower(node.name()).startsWith(wanted))
                        .thenComparing(node -> !lower(node.name()).contains(wanted))
                        .thenComparing(node -> node.name().length()))
                .toList();
    }

    private static String searchedText(Graph.Node node) {
        return lower(node.relation() == null ? node.name() : node.name() + " " + node.relation());
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
