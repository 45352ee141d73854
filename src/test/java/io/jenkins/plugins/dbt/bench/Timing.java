package io.jenkins.plugins.dbt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.testing.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Milliseconds from a slot to the start of dbt's process, and to the end of its last node by dbt's own account. */
record Timing(double started, double finished) {
    /** Fails unless dbt was started once for each slot, and the last time built the right nodes from the right code. */
    static Timing of(Contender.Fired fired, Workload work, TimedDbt dbt, int slots) throws IOException {
        List<Instant> starts = dbt.startsSince(fired.due());
        assertThat(starts).as("starts of dbt").hasSize(slots);
        List<JsonNode> nodes =
                ApiClient.list(Json.MAPPER.readTree(fired.results().toFile()).get("results"));
        assertThat(ApiClient.column(nodes, "status"))
                .hasSize(work.kind().nodes())
                .isSubsetOf("success", "pass");
        String sql = nodes.stream()
                .filter(node -> node.get("unique_id").asText().equals("model.shop." + GeneratedProject.FIRST_MODEL))
                .findAny()
                .orElseThrow()
                .get("compiled_code")
                .asText();
        if (work.readsSlot()) {
            assertThat(sql).contains("'" + fired.lastSlot() + "'");
        }
        if (work.kind().followsCommit()) {
            assertThat(sql).contains(work.repository().git("rev-parse", "HEAD^"));
        }
        Instant end = nodes.stream()
                .flatMap(node -> node.findValuesAsText("completed_at").stream())
                .map(Instant::parse)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        assertThat(end).as("the end of the last node").isAfter(starts.get(slots - 1));
        return new Timing(
                Duration.between(fired.due(), starts.get(0)).toMillis(),
                Duration.between(fired.due(), end).toMillis());
    }
}
