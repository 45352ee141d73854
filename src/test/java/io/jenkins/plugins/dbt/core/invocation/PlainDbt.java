package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What {@code dbt build --vars} gives after a full parse, which no quicker way may differ from. */
final class PlainDbt {
    private static final List<String> KINDS =
            List.of("nodes", "sources", "unit_tests", "exposures", "semantic_models", "metrics");

    private PlainDbt() {}

    /** Compares all of each node of the last invocation, and gives those nodes by id. */
    static Map<String, JsonNode> assertSame(Bench bench, Window window) throws IOException {
        Map<String, JsonNode> fast = nodes(bench);
        Files.delete(bench.project.resolve("shop.duckdb"));
        bench.env.putAll(window.variables());

        InvocationResult plain = bench.invoke(Request.of(DbtCommand.parse("build --no-partial-parse")
                .withArguments(List.of("--vars", Json.MAPPER.writeValueAsString(window.vars())))));

        assertThat(plain.status()).as(bench.seen.console()).isEqualTo(Status.SUCCESS);
        assertThat(fast).containsExactlyEntriesOf(nodes(bench));
        return fast;
    }

    /** The tests of a disabled model stay among the nodes, though disabled, until dbt parses anything again. */
    private static Map<String, JsonNode> nodes(Bench bench) throws IOException {
        JsonNode manifest = Json.MAPPER.readTree(bench.seen.artifactText("manifest.json"));
        Map<String, JsonNode> nodes = new TreeMap<>();
        for (String kind : KINDS) {
            for (JsonNode node : manifest.get(kind)) {
                if (node.at("/config/enabled").asBoolean(true)) {
                    nodes.put(node.get("unique_id").asText(), ((ObjectNode) node).without("created_at"));
                }
            }
        }
        return nodes;
    }
}
