package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.event.Connector;
import io.jenkins.plugins.dbt.core.event.Connector.Sender;
import io.jenkins.plugins.dbt.core.event.SyncEvent;
import io.jenkins.plugins.dbt.core.event.SyncEvent.Kind;
import io.jenkins.plugins.dbt.core.schedule.Names;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;

/**
 * Reads the body of a webhook. The plain form is checked strictly. What Fivetran and Airbyte send is taken as far as it
 * can be understood, since Fivetran would only send it again, and Airbyte never does.
 */
final class WebhookBody {
    private WebhookBody() {}

    static SyncEvent read(byte[] body) throws IOException {
        JsonNode json = parse(body);
        if (json.has("event") || json.has("connector_id")) {
            return fivetran(json);
        }
        if (!json.has("connector") && (json.has("data") || json.has("text") || json.has("blocks"))) {
            // Of all that Airbyte sends, only its test has no blocks.
            return json.has("data") || json.has("blocks")
                    ? airbyte(json.path("data"))
                    : SyncEvent.aside(Kind.TEST, null, null);
        }
        return json.isEmpty() ? SyncEvent.aside(Kind.TEST, null, null) : plain(body, json);
    }

    private static JsonNode parse(byte[] body) throws IOException {
        try {
            JsonNode json = Json.MAPPER.readTree(body);
            if (!json.isObject()) {
                throw new BadInputException(Texts.text("api.webhook.notAnObject"));
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new BadInputException(Texts.text("api.webhook.notJson", e.getOriginalMessage()));
        } catch (CharConversionException e) {
            throw new BadInputException(Texts.text("api.webhook.notJson", e.getMessage()));
        }
    }

    private static SyncEvent fivetran(JsonNode json) {
        Connector connector = connector(Sender.FIVETRAN, json.path("connector_id"), json.path("connector_name"));
        Optional<String> type = text(json.path("event"));
        Optional<String> status = text(json.at("/data/status"));
        Optional<String> sync = text(json.path("sync_id"));
        if (connector == null || status.isEmpty() || !type.equals(Optional.of("sync_end"))) {
            boolean test = !json.has("data")
                    && sync.isEmpty()
                    && type.filter(word -> !word.contains("test") && !word.equals("sync_end"))
                            .isEmpty();
            return SyncEvent.aside(test ? Kind.TEST : Kind.OTHER, connector, type.orElse(null));
        }
        if (status.get().equals("RESCHEDULED")) {
            return SyncEvent.aside(Kind.OTHER, connector, status.get());
        }
        return new SyncEvent(
                status.get().equals("SUCCESSFUL") ? Kind.SUCCESS : Kind.FAILURE,
                connector,
                sync.or(() -> text(json.path("created")))
                        .map(id -> status.get() + " " + id)
                        .orElse(null),
                instant(json.path("created")),
                null,
                List.of(),
                null);
    }

    private static SyncEvent airbyte(JsonNode data) {
        Connector connector = connector(Sender.AIRBYTE, data.at("/connection/id"), data.at("/connection/name"));
        if (connector == null || !data.path("success").isBoolean()) {
            return SyncEvent.aside(Kind.OTHER, connector, null);
        }
        JsonNode rows = data.path("recordsCommitted");
        return new SyncEvent(
                data.path("success").booleanValue() ? Kind.SUCCESS : Kind.FAILURE,
                connector,
                text(data.path("jobId")).or(() -> text(data.path("finishedAt"))).orElse(null),
                instant(data.path("finishedAt")),
                rows.canConvertToLong() && rows.longValue() >= 0 ? rows.longValue() : null,
                List.of(),
                null);
    }

    private static SyncEvent plain(byte[] body, JsonNode json) throws IOException {
        Fields fields = Fields.ofBody(
                new ByteArrayInputStream(body), "connector", "status", "id", "finishedAt", "rows", "tables");
        boolean noTables = !fields.has("tables")
                || json.path("tables").isArray() && json.path("tables").isEmpty();
        return SyncEvent.plain(
                fields.text("connector").orElse(null),
                fields.text("status").orElse(null),
                fields.text("id").orElse(null),
                fields.instant("finishedAt").orElse(null),
                fields.number("rows", 0, Long.MAX_VALUE).orElse(null),
                noTables ? List.of() : fields.texts("tables", SyncEvent.MOST_TABLES));
    }

    @CheckForNull
    private static Connector connector(Sender sender, JsonNode id, JsonNode name) {
        return text(name)
                .or(() -> text(id))
                .map(shown -> new Connector(sender, text(id).orElse(null), shown))
                .orElse(null);
    }

    private static Optional<String> text(JsonNode value) {
        return Optional.of(value.asText("").replaceAll("\\p{Cc}", " ").strip())
                .filter(text -> !text.isEmpty())
                .map(text -> text.substring(0, Math.min(text.length(), Names.LONGEST)));
    }

    /** A time that cannot be read is unknown. */
    @CheckForNull
    private static Instant instant(JsonNode value) {
        try {
            return Instant.ofEpochMilli(
                    OffsetDateTime.parse(value.asText("")).toInstant().toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            return null;
        }
    }
}
