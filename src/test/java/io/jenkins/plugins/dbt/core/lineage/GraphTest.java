package io.jenkins.plugins.dbt.core.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {

    @Test
    void dropsRepeatedAndDanglingParents() {
        Graph graph = new Graph(List.of(node("b", "a", "gone", "a"), node("a")));

        assertThat(graph.edges()).containsExactly(new Graph.Edge("a", "b"));
    }

    @Test
    void hashesContentAndNotOrder() throws IOException {
        Graph graph = new Graph(List.of(node("a"), node("b"), node("c", "a", "b")));

        assertThat(new Graph(List.of(node("c", "b", "a"), node("b"), node("a"))).hash())
                .isEqualTo(graph.hash());
        assertThat(new Graph(List.of(node("a"), node("b"), node("c", "a"))).hash())
                .isNotEqualTo(graph.hash());
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(graph), Graph.class))
                .isEqualTo(graph);
    }

    @Test
    void followsTheParentThatEndedLastThroughNodesThatDidNotRun() {
        Graph graph = new Graph(List.of(
                node("quick"),
                node("slow"),
                node("ephemeral", "slow"),
                node("last", "quick", "ephemeral"),
                node("apart")));
        List<NodeResult> results = List.of(
                ran("quick", 0, 1),
                ran("slow", 0, 5),
                ran("apart", 0, 6),
                ran("last", 5, 2),
                ran("operation.p.hook", 7, 1));

        assertThat(CriticalPath.of(graph, results)).containsExactly("slow", "last");
        assertThat(CriticalPath.of(graph, List.of())).isEmpty();
    }

    @Test
    void followsALongChainAndEndsInACycle() {
        int length = 5_000;
        Graph chain = new Graph(IntStream.range(0, length)
                .mapToObj(i -> node("m" + i, "m" + (i + length - 1) % length))
                .toList());
        List<NodeResult> results =
                IntStream.range(0, length).mapToObj(i -> ran("m" + i, i, 1)).toList();

        assertThat(CriticalPath.of(chain, results))
                .hasSize(length)
                .startsWith("m0")
                .endsWith("m4999");
    }

    private static Graph.Node node(String id, String... parents) {
        return new Graph.Node(id, id, "model", null, "view", List.of(parents));
    }

    private static NodeResult ran(String id, int second, int seconds) {
        return new NodeResult(
                id, "success", Instant.ofEpochSecond(second), seconds * 1000L, null, null, null, null, null);
    }
}
