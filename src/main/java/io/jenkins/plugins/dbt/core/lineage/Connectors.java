package io.jenkins.plugins.dbt.core.lineage;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says which connector loads a source. dbt has no such resource, so the plugin makes a node for each. */
final class Connectors {
    static final String TYPE = "connector";

    private Connectors() {}

    /**
     * The source's {@code meta.connector}, else the project's mapping, else its loader with the source's name.
     *
     * @param mapping by {@code source.table} or by the name of a source, in that order
     */
    static Optional<String> of(Graph.Node node, Map<String, String> mapping) {
        if (!node.type().equals("source")) {
            return Optional.empty();
        }
        String source = node.name().split("\\.", 2)[0];
        return Optional.ofNullable(node.about().connector())
                .or(() -> Optional.ofNullable(mapping.getOrDefault(node.name(), mapping.get(source))))
                .or(() -> Optional.ofNullable(node.about().loader()).map(loader -> loader + " " + source))
                .map(name -> name.strip().replaceAll("\\s+", " "));
    }

    static String id(String name) {
        return TYPE + "." + name;
    }

    static Graph.Node node(String name) {
        return new Graph.Node(id(name), name, TYPE, null, null, List.of());
    }
}
