package io.jenkins.plugins.dbt.core.lineage;

import com.fasterxml.jackson.annotation.JsonIgnore;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.About;
import io.jenkins.plugins.dbt.core.artifact.Column;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The nodes of a project and what each depends on. Nodes are sorted by id, and every parent is one of them. The ledger
 * stores this as JSON, so the components keep their names.
 *
 * @param columnsAbridged whether the project documents so much that columns or their descriptions were left out
 */
public record Graph(List<Node> nodes, boolean columnsAbridged) implements Serializable {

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
            List<String> parents,
            About about,
            List<Column> columns)
            implements Serializable {

        /** A graph from a ledger of format 1 has neither {@code about} nor {@code columns}. */
        public Node {
            parents = List.copyOf(parents);
            about = about == null ? About.NOTHING : about;
            columns = columns == null ? List.of() : List.copyOf(columns);
        }

        public Node(
                String id,
                String name,
                String type,
                @CheckForNull String relation,
                @CheckForNull String materialization,
                List<String> parents) {
            this(id, name, type, relation, materialization, parents, About.NOTHING, List.of());
        }

        @JsonIgnore
        public boolean isEphemeral() {
            return "ephemeral".equals(materialization);
        }

        Node withParents(List<String> others) {
            return new Node(id, name, type, relation, materialization, others, about, columns);
        }

        private Node within(Set<String> ids) {
            return withParents(
                    parents.stream().filter(ids::contains).distinct().sorted().toList());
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

    public Graph(List<Node> nodes) {
        this(nodes, false);
    }

    public static Graph of(Manifest manifest) {
        return new Graph(
                manifest.resources().stream()
                        .map(resource -> new Node(
                                resource.id(),
                                NodeIds.name(resource.id()),
                                NodeIds.type(resource.id()),
                                resource.relation(),
                                resource.materialization(),
                                manifest.parents().getOrDefault(resource.id(), List.of()),
                                manifest.about().get(resource.id()),
                                manifest.columns().getOrDefault(resource.id(), List.of())))
                        .toList(),
                manifest.columnsAbridged());
    }

    public List<Edge> edges() {
        return nodes.stream()
                .flatMap(node -> node.parents().stream().map(parent -> new Edge(parent, node.id())))
                .toList();
    }

    /** The same for equal graphs, whichever run they came from. */
    public String hash() {
        Fingerprint fingerprint = new Fingerprint().add(Boolean.toString(columnsAbridged));
        for (Node node : nodes) {
            About about = node.about();
            fingerprint.add(node.id()).add(node.name()).add(node.type());
            fingerprint.add(node.relation()).add(node.materialization()).add(String.join("\n", node.parents()));
            fingerprint.add(about.description()).add(about.file()).add(String.join("\n", about.fqn()));
            fingerprint
                    .add(about.owner())
                    .add(about.connector())
                    .add(about.loader())
                    .add(about.attachedTo());
            fingerprint.add(Integer.toString(node.columns().size()));
            node.columns()
                    .forEach(column ->
                            fingerprint.add(column.name()).add(column.type()).add(column.description()));
        }
        return fingerprint.hex();
    }
}
