package io.jenkins.plugins.dbt.core.lineage;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The nodes of a project and what each depends on. Nodes are sorted by id, and every parent is one of them. */
public record Graph(List<Node> nodes) implements Serializable {

    /**
     * A model, source, test, exposure or other resource.
     *
     * @param relation the table or view as the warehouse names it
     */
    public record Node(
            String id,
            String name,
            String type,
            @CheckForNull String relation,
            @CheckForNull String materialization,
            List<String> parents)
            implements Serializable {

        public Node {
            parents = List.copyOf(parents);
        }

        private Node within(Set<String> ids) {
            List<String> known =
                    parents.stream().filter(ids::contains).distinct().sorted().toList();
            return new Node(id, name, type, relation, materialization, known);
        }
    }

    /** Leads from a parent to its child. */
    public record Edge(String from, String to) {}

    public Graph {
        Set<String> ids = nodes.stream().map(Node::id).collect(Collectors.toSet());
        nodes = List.copyOf(nodes.stream()
                .map(node -> node.within(ids))
                .sorted(Comparator.comparing(Node::id))
                .toList());
    }

    public static Graph of(Manifest manifest) {
        return new Graph(manifest.resources().stream()
                .map(resource -> new Node(
                        resource.id(),
                        NodeIds.name(resource.id()),
                        NodeIds.type(resource.id()),
                        resource.relation(),
                        resource.materialization(),
                        manifest.parents().getOrDefault(resource.id(), List.of())))
                .toList());
    }

    public List<Edge> edges() {
        return nodes.stream()
                .flatMap(node -> node.parents().stream().map(parent -> new Edge(parent, node.id())))
                .toList();
    }

    /** The same for equal graphs, whichever run they came from. */
    public String hash() {
        Fingerprint fingerprint = new Fingerprint();
        for (Node node : nodes) {
            fingerprint.add(node.id()).add(node.name()).add(node.type());
            fingerprint.add(node.relation()).add(node.materialization()).add(String.join("\n", node.parents()));
        }
        return fingerprint.hex();
    }
}
