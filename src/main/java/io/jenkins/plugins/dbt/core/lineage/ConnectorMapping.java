package io.jenkins.plugins.dbt.core.lineage;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.Map;
import java.util.TreeMap;

/** Reads a project's lines of the form {@code source: connector}. */
public final class ConnectorMapping {
    private static final int MOST_CHARS = 100_000;

    private ConnectorMapping() {}

    /** By the name of a source, or by {@code source.table}. Blank lines and comments are passed over. */
    public static Map<String, String> parse(String text) {
        if (text.length() > MOST_CHARS) {
            throw new BadInputException(Texts.text("lineage.mapping.tooLong"));
        }
        Map<String, String> connectors = new TreeMap<>();
        for (String written : text.lines().toList()) {
            String line = written.replaceAll("[\\h\\uFEFF]+", " ").strip();
            String[] parts = line.split(":", 2);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
                throw new BadInputException(Texts.text("lineage.mapping.badLine", line));
            }
            if (connectors.put(parts[0].strip(), parts[1].strip()) != null) {
                throw new BadInputException(Texts.text("lineage.mapping.sourceTwice", parts[0].strip()));
            }
        }
        return connectors;
    }
}
