package io.jenkins.plugins.dbt.core.artifact;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.util.Locale;

/** What one artifact may hold, so that reading it takes bounded time and memory. One instance counts for one file. */
public final class Limits {
    public static final int MOST_NODES = 200_000;

    static final long MOST_BYTES = 2L << 30;
    static final int MOST_DEPTH = 200;
    static final int MOST_TEXT_CHARS = 16_000_000;

    /** Of what is read in one piece, such as one node's result or its {@code meta}. */
    static final int MOST_TOKENS = 500_000;

    /** Of all that is kept of a file: ids, edges, descriptions and messages. */
    static final long MOST_KEPT_CHARS = 100_000_000;

    static final StreamReadConstraints CONSTRAINTS = StreamReadConstraints.builder()
            .maxNestingDepth(MOST_DEPTH)
            .maxStringLength(MOST_TEXT_CHARS)
            .build();

    /** What a string costs beside its characters. */
    private static final int OVERHEAD = 48;

    private int nodes;
    private long chars;

    /** A limit of the plugin's own, whose message can be shown. Jackson's messages name its classes. */
    private static final class Exceeded extends StreamConstraintsException {
        private static final long serialVersionUID = 1L;

        Exceeded(String clause) {
            super(clause);
        }
    }

    static void checkSize(long bytes) throws IOException {
        if (bytes > MOST_BYTES) {
            throw new Exceeded(Texts.text("artifact.limit.bytes", MOST_BYTES >> 30));
        }
    }

    void addNode() throws IOException {
        if (++nodes > MOST_NODES) {
            throw new Exceeded(Texts.text("artifact.limit.nodes", grouped(MOST_NODES)));
        }
    }

    void keep(String text) throws IOException {
        chars += text.length() + OVERHEAD;
        if (chars > MOST_KEPT_CHARS) {
            throw new Exceeded(Texts.text("artifact.limit.kept", MOST_KEPT_CHARS / 1_000_000));
        }
    }

    /** The parser, for reading one value as a tree. */
    static JsonParser forOnePiece(JsonParser parser) {
        return new JsonParserDelegate(parser) {
            private int tokens;
            private long length;

            @Override
            public JsonToken nextToken() throws IOException {
                JsonToken token = super.nextToken();
                length += getTextLength();
                if (++tokens > MOST_TOKENS) {
                    throw new Exceeded(Texts.text("artifact.limit.entryParts", grouped(MOST_TOKENS)));
                } else if (length > MOST_TEXT_CHARS) {
                    throw new Exceeded(Texts.text("artifact.limit.entryChars", grouped(MOST_TEXT_CHARS)));
                }
                return token;
            }
        };
    }

    /** Which limit was passed, as a clause. */
    static String describe(StreamConstraintsException refusal) {
        return refusal instanceof Exceeded
                ? refusal.getOriginalMessage()
                : Texts.text("artifact.limit.parser", MOST_DEPTH, grouped(MOST_TEXT_CHARS));
    }

    private static String grouped(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
