package io.jenkins.plugins.dbt.core.artifact;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A kind of file that dbt writes to its target folder. */
public enum Artifact {
    RUN_RESULTS("run_results.json", "run-results"),
    SOURCES("sources.json", "sources"),
    MANIFEST("manifest.json", "manifest"),
    CATALOG("catalog.json", "catalog");

    /** Python writes NaN and Infinity as bare words. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(Limits.CONSTRAINTS)
            .build();

    private final String fileName;
    private final String schema;

    Artifact(String fileName, String schema) {
        this.fileName = fileName;
        this.schema = schema;
    }

    /** Reads one field of an object. The parser stands on the first token of its value. */
    @FunctionalInterface
    interface FieldReader {
        void read(String name, JsonParser parser) throws IOException;
    }

    public String fileName() {
        return fileName;
    }

    /** Checks that the file is a whole artifact of this kind, and says which invocation wrote it. */
    public Metadata metadata(Path file) throws IOException {
        return read(file, (name, parser) -> {});
    }

    /** Copies an artifact with every text in it masked. The copy is JSON whatever the secrets look like. */
    public static void copy(Path file, Redactor redactor, OutputStream out) throws IOException {
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = JSON.createParser(in);
                JsonGenerator copy = JSON.createGenerator(out)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                switch (token) {
                    case FIELD_NAME -> copy.writeFieldName(redactor.mask(parser.currentName()));
                    case VALUE_STRING -> copy.writeString(redactor.mask(parser.getText()));
                    case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> copyNumber(parser.getText(), redactor, copy);
                    default -> copy.copyCurrentEvent(parser);
                }
            }
        } catch (JsonProcessingException | CharConversionException e) {
            throw refusal(file, e);
        }
    }

    /** A secret given as a var may be a number. Digits that merely occur in a time or a count give nothing away. */
    private static void copyNumber(String number, Redactor redactor, JsonGenerator copy) throws IOException {
        String masked = redactor.mask(number);
        if (!masked.equals(number) && masked.chars().noneMatch(Character::isDigit)) {
            copy.writeString(masked);
        } else {
            copy.writeNumber(number);
        }
    }

    /** Streams the top-level fields to {@code reader}, and refuses a file that is missing, cut off, foreign or too large. */
    Metadata read(Path file, FieldReader reader) throws IOException {
        ObjectNode metadata = Json.MAPPER.createObjectNode();
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = JSON.createParser(in)) {
            Limits.checkSize(Files.size(file));
            parser.nextToken();
            fields(parser, (name, value) -> {
                if (!name.equals("metadata")) {
                    reader.read(name, value);
                } else if (tree(value) instanceof ObjectNode fields) {
                    metadata.removeAll().setAll(fields);
                }
            });
        } catch (NoSuchFileException e) {
            throw new BadInputException(Texts.text("artifact.missing", file));
        } catch (JsonProcessingException | CharConversionException e) {
            throw refusal(file, e);
        }
        if (!metadata.path("dbt_schema_version").asText().contains("/" + schema + "/")) {
            throw new BadInputException(Texts.text("artifact.wrongKind", file, fileName));
        }
        return Metadata.of(metadata);
    }

    /** Jackson's message quotes the file, which may hold secrets. */
    private static BadInputException refusal(Path file, IOException cause) {
        return new BadInputException(
                cause instanceof StreamConstraintsException limit
                        ? Texts.text("artifact.overLimit", file, Limits.describe(limit))
                        : Texts.text("artifact.notJson", file));
    }

    /** Visits the fields of the object at the parser, and skips what the reader leaves unread. */
    static void fields(JsonParser parser, FieldReader reader) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            return;
        }
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            parser.nextToken();
            reader.read(name, parser);
            parser.skipChildren();
        }
    }

    static JsonNode tree(JsonParser parser) throws IOException {
        // Most values are texts, for which the mapper's set-up costs more than the reading.
        return parser.hasToken(JsonToken.VALUE_STRING)
                ? TextNode.valueOf(parser.getText())
                : Json.MAPPER.readTree(Limits.forOnePiece(parser));
    }
}
