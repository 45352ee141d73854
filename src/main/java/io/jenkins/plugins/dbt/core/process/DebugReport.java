package io.jenkins.plugins.dbt.core.process;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the output of {@code dbt debug}, which says what it found in no other form. */
public final class DebugReport {
    /** Who sees the tables of a warehouse. */
    public enum Reach {
        EVERY_AGENT,
        ONE_AGENT,
        ONE_WORKSPACE
    }

    private static final int MOST_CHARS = 100_000;

    /** What begins a line: the time in dbt 1.x, and a word in 2.0. */
    private static final Pattern LEAD = Pattern.compile("(?m)^(\\d\\d:\\d\\d:\\d\\d  | *Debugging )");

    /** dbt 2.0 writes the connection's settings as JSON. */
    private static final Pattern JSON_FIELD = Pattern.compile("(?m)^( *)\"(\\w+)\": \"?(.*?)\"?,?$");

    private static final Pattern CONNECTION = Pattern.compile("(?m)^[Cc]onnection:");
    private static final Pattern FAILURES =
            Pattern.compile("(?sm)^(?:\\d+ checks? failed:|\\[error] \\[[^]]*]:)(.*?)(?:^=+ Execution Summary|\\z)");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\..*|::1|/.*");
    private static final Pattern HOSTED_FILE = Pattern.compile("(md|motherduck):.*");

    private final StringBuilder text = new StringBuilder();

    /** Takes whole lines. */
    public void add(String lines) {
        if (text.length() < MOST_CHARS) {
            text.append(JSON_FIELD.matcher(LEAD.matcher(lines).replaceAll("")).replaceAll("$1$2: $3"));
        }
    }

    /** Whether dbt could read the profile, after which it tries the connection. */
    public boolean hasProfile() {
        return CONNECTION.matcher(text).find();
    }

    public boolean isConnected() {
        return value("Connection test")
                .or(() -> value("connection test"))
                .filter(result -> result.contains("OK"))
                .isPresent();
    }

    /** A line such as {@code adapter type} or {@code schema}. */
    public Optional<String> value(String name) {
        Matcher line =
                Pattern.compile("(?m)^ *" + Pattern.quote(name) + ": (.+)$").matcher(text);
        return line.find() ? Optional.of(line.group(1).strip()) : Optional.empty();
    }

    /** Why the checks failed, in dbt's words. */
    public Optional<String> failure() {
        Matcher failures = FAILURES.matcher(text);
        return failures.find() ? Optional.of(failures.group(1).strip().replaceAll("\n\\s*\n", "\n")) : Optional.empty();
    }

    /**
     * DuckDB and SQLite keep a warehouse in a file. One that cannot be placed is taken for the workspace's own.
     *
     * @param workspace the folder that holds the checkout
     */
    public Reach reach(String workspace) {
        Optional<String> path =
                value("path").filter(HOSTED_FILE.asMatchPredicate().negate());
        boolean inMemory =
                value("path").isEmpty() && value("adapter type").orElse("").startsWith("duckdb");
        if (!hasProfile() || inMemory || value("schemas_and_paths").isPresent()) {
            return Reach.ONE_WORKSPACE;
        }
        if (path.isPresent()) {
            boolean outside = path.get().startsWith("/") && !path.get().startsWith(workspace);
            return outside ? Reach.ONE_AGENT : Reach.ONE_WORKSPACE;
        }
        return value("host").filter(LOOPBACK.asMatchPredicate()).isPresent() ? Reach.ONE_AGENT : Reach.EVERY_AGENT;
    }
}
