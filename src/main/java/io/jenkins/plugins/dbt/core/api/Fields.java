package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The named values of a query or a JSON body. An unknown name is refused: passing over a mistyped {@code dryRun} would
 * start real runs.
 */
final class Fields {
    private static final int MOST_BODY_BYTES = 1 << 20;
    private static final int MOST_TEXT = 20_000;
    private static final int MOST_IDS = 10_000;
    private static final Instant LATEST = Instant.parse("3000-01-01T00:00:00Z");

    private final JsonNode values;

    private Fields(JsonNode values, String... known) {
        this.values = values;
        List<String> names = List.of(known);
        values.fieldNames().forEachRemaining(name -> {
            if (!names.contains(name)) {
                throw new BadInputException(Texts.text("api.field.unknown", name, String.join(", ", names)));
            }
        });
    }

    /** A repeated name reads as a list with commas. */
    static Fields ofQuery(@CheckForNull String query, String... known) {
        Map<String, String> values = Stream.of(
                        Objects.requireNonNullElse(query, "").split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(
                        pair -> decode(pair[0]),
                        pair -> pair.length > 1 ? decode(pair[1]) : "",
                        (a, b) -> a + "," + b));
        return new Fields(Json.MAPPER.valueToTree(values), known);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(Texts.text("api.request.badEncoding", text));
        }
    }

    static Fields ofBody(InputStream body, String... known) throws IOException {
        byte[] bytes = body.readNBytes(MOST_BODY_BYTES + 1);
        if (bytes.length > MOST_BODY_BYTES) {
            throw new ApiException(413, Texts.text("api.request.tooLarge"));
        }
        try {
            JsonNode json = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                    .readTree(bytes);
            if (!json.isObject()) {
                throw new BadInputException(Texts.text("api.request.notAnObject"));
            }
            return new Fields(json, known);
        } catch (StreamConstraintsException e) {
            throw new BadInputException(Texts.text("api.request.tooDeep"));
        } catch (JsonProcessingException e) {
            throw new BadInputException(Texts.text("api.request.notJson", e.getOriginalMessage()));
        } catch (CharConversionException e) {
            throw new BadInputException(Texts.text("api.request.notUtf8"));
        }
    }

    boolean has(String name) {
        return values.hasNonNull(name);
    }

    /** Blank text counts as absent. */
    Optional<String> text(String name) {
        return text(name, MOST_TEXT);
    }

    Optional<String> text(String name, int mostChars) {
        JsonNode value = values.path(name);
        if (value.isContainerNode()) {
            throw new BadInputException(Texts.text("api.field.notSingle", name));
        }
        if (value.asText("").length() > mostChars) {
            throw new BadInputException(
                    Texts.text("api.field.tooLong", name, String.format(Locale.ROOT, "%,d", mostChars)));
        }
        return Optional.of(value.asText("").strip()).filter(text -> !text.isEmpty());
    }

    String requiredText(String name) {
        return text(name).orElseThrow(() -> missing(name));
    }

    /** A list of values that may themselves hold commas. */
    List<String> lines(String name) {
        return text(name).stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    boolean flag(String name) {
        String text = text(name).orElse("false");
        if (!text.equals("true") && !text.equals("false")) {
            throw new BadInputException(Texts.text("api.field.notAFlag", name, text));
        }
        return text.equals("true");
    }

    Optional<Long> number(String name, long least, long most) {
        return text(name).map(text -> {
            if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
                throw new BadInputException(
                        most == Long.MAX_VALUE
                                ? Texts.text("api.field.notAtLeast", name, least, text)
                                : Texts.text("api.field.notBetween", name, least, most, text));
            }
            return Long.parseLong(text);
        });
    }

    Optional<Instant> instant(String name) {
        return text(name).map(text -> {
            try {
                Instant instant = OffsetDateTime.parse(text).toInstant();
                if (instant.isBefore(Instant.EPOCH) || instant.isAfter(LATEST)) {
                    throw new BadInputException(Texts.text("api.field.yearOutOfRange", name));
                }
                return instant;
            } catch (DateTimeParseException e) {
                throw new BadInputException(Texts.text("api.field.notAnInstant", name, text));
            }
        });
    }

    <E extends Enum<E> & Worded> Optional<E> choice(String name, Class<E> type) {
        return text(name).map(word -> Worded.parse(type, word, "\"" + name + "\""));
    }

    /** The run numbers in {@code ids}, each once. */
    List<Long> ids() {
        JsonNode ids = values.path("ids");
        if (!ids.isArray() || ids.isEmpty() || ids.size() > MOST_IDS) {
            throw new BadInputException(Texts.text("api.field.notAListOfRuns"));
        }
        Set<Long> distinct = new LinkedHashSet<>();
        for (JsonNode id : ids) {
            if (!id.asText().matches("\\d{1,18}")) {
                throw new BadInputException(Texts.text("api.field.notARunNumber", id));
            }
            distinct.add(id.asLong());
        }
        return List.copyOf(distinct);
    }

    /** The texts of a list, each once. */
    List<String> texts(String name, int most) {
        JsonNode list = values.path(name);
        Set<String> distinct = new LinkedHashSet<>();
        list.forEach(item -> distinct.add(item.asText()));
        if (!list.isArray() || distinct.isEmpty() || distinct.size() > most) {
            throw new BadInputException(Texts.text("api.field.notAList", name, most));
        }
        return List.copyOf(distinct);
    }

    static BadInputException missing(String name) {
        return new BadInputException(Texts.text("api.field.missing", name));
    }
}
