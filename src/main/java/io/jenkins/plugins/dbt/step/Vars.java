package io.jenkins.plugins.dbt.step;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.command.Options;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Converts between the map of vars in a Jenkinsfile and the text that dbt and forms have. */
final class Vars {
    private static final int MAX_DEPTH = 50;
    private static final TypeReference<LinkedHashMap<String, Object>> MAP = new TypeReference<>() {};

    private Vars() {}

    /** Writes JSON, in which text stays text however much it looks like a number or like YAML. */
    static String toText(Map<String, Object> vars) {
        try {
            return Json.MAPPER
                    .writer()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(plain(vars, "vars", 0))
                    .replace("\u007f", "\\u007f");
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Reads a form's YAML. */
    static Map<String, Object> fromText(String text) {
        new Options(null, null, null, null, text, null, false).validate();
        try {
            return text.isBlank() ? Map.of() : new YAMLMapper().readValue(text, MAP);
        } catch (JsonProcessingException e) {
            throw new BadInputException(Messages.Vars_NoMap());
        }
    }

    /** Jackson would call the getters of any other object, outside the Pipeline's sandbox. */
    @CheckForNull
    private static Object plain(@CheckForNull Object value, String name, int depth) {
        if (depth > MAX_DEPTH) {
            throw new BadInputException(Messages.Vars_TooDeep(MAX_DEPTH));
        } else if (value == null || value instanceof Boolean) {
            return value;
        } else if (value instanceof CharSequence || value instanceof Character) {
            return value.toString();
        } else if (value instanceof Number && value.getClass().getName().startsWith("java.")) {
            return value;
        } else if (value instanceof Collection<?> list) {
            return list.stream().map(item -> plain(item, name, depth + 1)).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Object> entries = new LinkedHashMap<>();
            map.forEach((key, item) -> entries.put(String.valueOf(key), plain(item, String.valueOf(key), depth + 1)));
            return entries;
        }
        throw new BadInputException(Messages.Vars_BadType(name, value.getClass().getName()));
    }
}
