package io.jenkins.plugins.dbt.core.process;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.artifact.Redactor;
import io.jenkins.plugins.dbt.core.artifact.ResultReader;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the events that matter from the lines of dbt's JSON log. Used on the host. */
final class EventReader {
    /** Elsewhere the unit of dbt's memory report differs. */
    private static final boolean LINUX = "Linux".equals(System.getProperty("os.name"));

    private static final Pattern UNNAMED_HOOK = Pattern.compile("(?s)(on-run-(?:start|end)) failed, error:(.*)");

    private final Map<String, Function<JsonNode, Optional<Event>>> readers = new HashMap<>();
    private final Redactor redactor;

    EventReader(Redactor redactor) {
        this.redactor = redactor;
        on(this::began, "MainReportVersion");
        on(event -> Optional.of(new Event.Selected(data(event, "node_count").asInt())), "ConcurrencyLine");
        on(this::node, "NodeStart", "NodeFinished", "LogHookStartLine", "LogHookEndLine");
        on(this::hookError, "RunResultError");
        on(event -> Optional.of(new Event.Unmatched(text(event, "spec_raw"))), "NoNodesForSelectionCriteria");
        on(
                event -> Optional.of(new Event.Failed(text(event, "exc"), timeOf(event))),
                "MainEncounteredError",
                "RunningOperationCaughtError",
                "RunningOperationUncaughtError");
        on(this::complaint, "Generic");
        on(event -> new SqlEvents(redactor).read(data(event, "msg").asText()), "JinjaLogDebug");
        on(EventReader::peakMemory, "ResourceReport");
    }

    /** Whether a line is worth parsing. Most of the log is SQL, which is not. */
    boolean mayMatter(String line) {
        return LogLine.mayHave(line, "name", readers.keySet());
    }

    Optional<Event> read(JsonNode event) {
        return Optional.ofNullable(readers.get(event.at("/info/name").asText())).flatMap(reader -> reader.apply(event));
    }

    private void on(Function<JsonNode, Optional<Event>> reader, String... names) {
        Stream.of(names).forEach(name -> readers.put(name, reader));
    }

    private Optional<Event> began(JsonNode event) {
        String version = data(event, "version").asText().replace("=", "");
        return Optional.of(new Event.Began(event.at("/info/invocation_id").asText(), version));
    }

    /** An ephemeral model is only compiled, and dbt does not count it unless that fails. */
    private Optional<Event> node(JsonNode event) {
        JsonNode info = data(event, "node_info");
        if (!info.hasNonNull("unique_id")) {
            return Optional.empty();
        }
        NodeResult node = new ResultReader(redactor).fromEvent(event);
        boolean ephemeral = node.type().equals("model")
                && info.path("materialized").asText().equals("ephemeral");
        return ephemeral && node.outcome() != Outcome.ERROR
                ? Optional.empty()
                : Optional.of(new Event.NodeChanged(node));
    }

    /** Only the summary says why a hook failed, and sources.json leaves hooks out. */
    private Optional<Event> hookError(JsonNode event) {
        Matcher unnamed = UNNAMED_HOOK.matcher(data(event, "msg").asText());
        if (unnamed.matches()) {
            return Optional.of(new Event.HookFailed(unnamed.group(1), clean(unnamed.group(2))));
        }
        JsonNode info = data(event, "node_info");
        boolean failedHook = NodeIds.isHook(info.path("unique_id").asText())
                && Outcome.of(info.path("node_status").asText()) == Outcome.ERROR;
        return failedHook ? node(event) : Optional.empty();
    }

    private Optional<Event> complaint(JsonNode event) {
        String message = event.at("/info/msg").asText().replaceFirst("^\\[error] ", "");
        return event.at("/info/level").asText().equals("error")
                ? Optional.of(new Event.Complained(clean(message)))
                : Optional.empty();
    }

    private static Optional<Event> peakMemory(JsonNode event) {
        long kibibytes = data(event, "process_mem_max_rss").asLong();
        return LINUX ? Optional.of(new Event.PeakMemory(kibibytes * 1024)) : Optional.empty();
    }

    @CheckForNull
    private static Instant timeOf(JsonNode event) {
        try {
            return Instant.parse(event.at("/info/ts").asText());
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private String text(JsonNode event, String field) {
        return clean(data(event, field).asText());
    }

    private String clean(String message) {
        return redactor.message(Console.withoutColours(message).strip());
    }

    private static JsonNode data(JsonNode event, String field) {
        return event.path("data").path(field);
    }
}
