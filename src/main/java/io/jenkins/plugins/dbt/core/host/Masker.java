package io.jenkins.plugins.dbt.core.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.dbt.core.artifact.Redactor;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces secrets in text, also where a program has escaped, encoded or indented them. Safe for any thread. */
public final class Masker implements Redactor {
    private static final String MASK = "****";

    /** As in Jenkins' own masking: hiding anything shorter would garble the text and reveal the secret by doing so. */
    private static final int MIN_SECRET_CHARS = 3;

    /** Shorter lines of a secret file are punctuation, such as the braces of a JSON key. */
    private static final int MIN_LINE_CHARS = 6;

    private final List<String> forms;

    public Masker(List<String> secrets) {
        forms = secrets.stream()
                .flatMap(Masker::parts)
                .flatMap(Masker::forms)
                .distinct()
                .toList();
    }

    /** Secrets that overlap in the text become one mask, so that no end of either shows. */
    @Override
    public String mask(String text) {
        BitSet secret = new BitSet(0);
        for (String form : forms) {
            for (int at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
                secret.set(at, at + form.length());
            }
        }
        if (secret.isEmpty()) {
            return text;
        }
        StringBuilder masked = new StringBuilder();
        int end = 0;
        for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(end)) {
            masked.append(text, end, start).append(MASK);
            end = secret.nextClearBit(start);
        }
        return masked.append(text, end, text.length()).toString();
    }

    public boolean hasSecrets() {
        return !forms.isEmpty();
    }

    private static Stream<String> parts(String secret) {
        String core = secret.strip();
        if (core.length() < MIN_SECRET_CHARS) {
            return Stream.empty();
        }
        Stream<String> lines = core.lines().map(String::strip).filter(line -> line.length() >= MIN_LINE_CHARS);
        return Stream.concat(Stream.of(core, core.replace("\r\n", "\n")), lines);
    }

    private static Stream<String> forms(String secret) {
        String json = escape(secret, '"');
        String form = URLEncoder.encode(secret, UTF_8);
        String strict = form.replace("*", "%2A").replace("%7E", "~");
        String path = strict.replace("+", "%20");
        return Stream.of(
                secret,
                json,
                ascii(json),
                // Vars are escaped for dbt, and again when dbt prints its arguments.
                escape(json, '"'),
                escape(json, '\''),
                escape(secret, '\''),
                secret.replace("'", "''"),
                secret.replace("'", "'\\''"),
                json.replace("'", "'\\''"),
                form,
                form.replace("+", "%20"),
                strict,
                path,
                path.replace("%2F", "/"));
    }

    /** As inside a string of JSON or Python that is delimited by {@code quote}. */
    private static String escape(String text, char quote) {
        return text.replace("\\", "\\\\")
                .replace(String.valueOf(quote), "\\" + quote)
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
    }

    private static String ascii(String text) {
        return text.chars()
                .mapToObj(c -> c >= ' ' && c <= '~' ? Character.toString(c) : "\\u%04x".formatted(c))
                .collect(Collectors.joining());
    }
}
