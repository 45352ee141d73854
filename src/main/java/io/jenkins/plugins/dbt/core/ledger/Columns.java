package io.jenkins.plugins.dbt.core.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** How Java values are written to columns. {@link Row} reads them back. */
final class Columns {
    private Columns() {}

    /** A collection becomes a JSON array, for {@code IN (SELECT value FROM json_each(?))}. */
    @CheckForNull
    static Object stored(@CheckForNull Object value) {
        if (value instanceof Instant instant) {
            return instant.toEpochMilli();
        } else if (value instanceof Duration length) {
            return length.toMillis();
        } else if (value instanceof Worded choice) {
            return choice.word();
        } else if (value instanceof Record || value instanceof Collection || value instanceof Map) {
            return json(value);
        }
        return value;
    }

    private static String json(Object value) {
        try {
            return Json.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new LedgerException(Texts.text("ledger.value.unstorable", e.getMessage()), e);
        }
    }

    static byte[] gzippedJson(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            Json.MAPPER.writeValue(out, value);
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.value.unstorable", e.getMessage()), e);
        }
        return bytes.toByteArray();
    }

    /** The object with this {@code id} in an array, which is unpacked no further than that. */
    static <T> Optional<T> findInGzippedJson(byte[] bytes, String id, TypeReference<T> type) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes));
                MappingIterator<ObjectNode> objects =
                        Json.MAPPER.readerFor(ObjectNode.class).readValues(in)) {
            while (objects.hasNextValue()) {
                ObjectNode object = objects.nextValue();
                if (id.equals(object.path("id").textValue())) {
                    return Optional.of(Json.MAPPER.convertValue(object, type));
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.value.damaged", e.getMessage()), e);
        }
    }

    /** Not a part of {@link Row}, so that a large value is unpacked after the connection is free again. */
    static <T> T fromGzippedJson(byte[] bytes, TypeReference<T> type) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return Json.MAPPER.readValue(in, type);
        } catch (IOException e) {
            throw new LedgerException(Texts.text("ledger.value.damaged", e.getMessage()), e);
        }
    }
}
