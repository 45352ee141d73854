package io.jenkins.plugins.dbt.core.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;

/** Turns dbt's three descriptions of a node's result into one. Times are cut to milliseconds. */
public final class ResultReader {
    private final Redactor redactor;

    public ResultReader(Redactor redactor) {
        this.redactor = redactor;
    }

    /** From an entry of run_results.json or sources.json. */
    NodeResult fromArtifact(JsonNode entry, boolean withSql) {
        String id = entry.path("unique_id").asText();
        String status = redactor.word(entry.path("status").asText("unknown"));
        boolean ran = Outcome.of(status) != Outcome.SKIPPED;
        String sql = withSql && Outcome.of(status) == Outcome.ERROR
                ? entry.path("compiled_code").textValue()
                : null;
        return new NodeResult(
                redactor.id(id),
                status,
                ran ? earliestStart(entry.path("timing")) : null,
                ran ? Values.millis(entry.path("execution_time")) : null,
                id.startsWith("source.") ? null : rows(entry),
                ran && NodeIds.isTest(id) ? Values.count(entry.path("failures")) : null,
                entry.path("thread_id").isTextual()
                        ? redactor.word(entry.path("thread_id").asText())
                        : null,
                message(entry),
                sql == null ? null : redactor.sql(sql));
    }

    /** From an event that names a node: with a {@code run_result} if the node finished, and without for a hook. */
    public NodeResult fromEvent(JsonNode event) {
        JsonNode data = event.path("data");
        JsonNode node = data.path("node_info");
        JsonNode result = data.path("run_result");
        ObjectNode entry = Json.MAPPER.createObjectNode();
        entry.set("unique_id", node.get("unique_id"));
        entry.set("status", result.has("status") ? result.get("status") : node.get("node_status"));
        entry.putArray("timing").addObject().set("started_at", node.get("node_started_at"));
        entry.set("execution_time", (result.isMissingNode() ? data : result).get("execution_time"));
        entry.set("adapter_response", result.get("adapter_response"));
        entry.set("failures", result.get("num_failures"));
        entry.set("thread_id", event.path("info").get("thread"));
        entry.set("message", result.isMissingNode() ? data.get("msg") : result.get("message"));
        return fromArtifact(entry, false);
    }

    @CheckForNull
    private static Long rows(JsonNode entry) {
        return Values.count(entry.path("adapter_response").path("rows_affected"));
    }

    @CheckForNull
    private static Instant earliestStart(JsonNode timing) {
        return timing.findValues("started_at").stream()
                .map(Values::instant)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .map(start -> start.truncatedTo(ChronoUnit.MILLIS))
                .orElse(null);
    }

    @CheckForNull
    private String message(JsonNode entry) {
        Instant loadedAt = Values.instant(entry.path("max_loaded_at"));
        if (loadedAt != null) {
            return Texts.text("artifact.node.lastLoaded", loadedAt.truncatedTo(ChronoUnit.SECONDS));
        }
        String message = entry.path(entry.has("message") ? "message" : "error").asText("");
        return message.isBlank() ? null : redactor.message(message);
    }
}
