package io.jenkins.plugins.dbt.core.process;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Redactor;
import io.jenkins.plugins.dbt.core.sql.Step;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads what the macros of a SQL task write to dbt's log. Used on the host. */
public final class SqlEvents {
    public static final String ID_PREFIX = "statement.sql.";

    private static final String MARK = "jenkins-sql ";
    private static final String THREAD = "Session";

    private final Redactor redactor;

    SqlEvents(Redactor redactor) {
        this.redactor = redactor;
    }

    /** Any other message gives nothing. */
    Optional<Event> read(String message) {
        if (!message.startsWith(MARK)) {
            return Optional.empty();
        }
        try {
            JsonNode report = Json.MAPPER.readTree(message.substring(MARK.length()));
            if (report.has("node")) {
                return Optional.of(new Event.NodeChanged(node(report)));
            }
            return Optional.of(report.has("plan") ? plan(report.path("plan")) : new Event.StatementsEnded());
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    private Event plan(JsonNode steps) {
        Map<String, String> commits = new LinkedHashMap<>();
        for (JsonNode step : steps) {
            commits.put(id(step.path("name")), id(step.path(step.hasNonNull("committedBy") ? "committedBy" : "name")));
        }
        return new Event.StatementsPlanned(commits);
    }

    /** A statement that has started carries its SQL, in case it is the one that fails. */
    private NodeResult node(JsonNode report) {
        boolean ended = report.has("ms");
        return new NodeResult(
                id(report.path("node")),
                report.path("failed").asBoolean() ? "error" : ended ? "success" : "executing",
                Instant.ofEpochMilli(report.path("start").asLong()),
                ended ? Long.valueOf(report.path("ms").asLong()) : null,
                report.path("rows").isIntegralNumber()
                        ? Long.valueOf(report.path("rows").asLong())
                        : null,
                null,
                THREAD,
                report.hasNonNull("message")
                        ? redactor.message(report.path("message").asText())
                        : null,
                ended ? null : redactor.sql(report.path("sql").asText()));
    }

    /** The number is not masked, as a retry goes by it. */
    private String id(JsonNode name) {
        String number = Step.numberIn(name.asText());
        return ID_PREFIX + number + redactor.mask(name.asText().substring(number.length()));
    }
}
