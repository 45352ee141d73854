package io.jenkins.plugins.dbt.core.process;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.Json;
import java.util.Set;

/** A line of dbt's JSON log. */
final class LogLine {
    private LogLine() {}

    /** Whether a field of that name, at any depth, has one of the values. Far cheaper than parsing, as the log is long. */
    static boolean mayHave(String line, String field, Set<String> values) {
        String key = '"' + field + '"';
        for (int at = line.indexOf(key); at >= 0; at = line.indexOf(key, at + 1)) {
            int start = line.indexOf('"', at + key.length()) + 1;
            int end = line.indexOf('"', start);
            if (end > start && values.contains(line.substring(start, end))) {
                return true;
            }
        }
        return false;
    }

    /** What is no JSON has no fields. */
    static JsonNode parse(String line) {
        try {
            return Json.MAPPER.readTree(line);
        } catch (JsonProcessingException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
