package io.jenkins.plugins.dbt.core.alert;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSON with placeholders such as <code>{{job}}</code> in its strings. It is filled as a tree, so no value breaks it. */
public final class WebhookTemplate {
    private static final String DEFAULT = """
            {"id": "{{id}}", "event": "{{event}}", "title": "{{title}}", "job": "{{job}}", "run": "{{run}}",
             "slot": "{{slot}}", "summary": "{{summary}}", "nodes": "{{nodes}}", "exposures": "{{exposures}}",
             "url": "{{url}}", "text": "{{text}}"}
            """;
    private static final String TOKEN = "token";
    private static final int MOST_CHARS = 20_000;
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*([\\w.-]+)\\s*}}");

    private final JsonNode template;
    private final Set<String> used;

    private WebhookTemplate(JsonNode template, Set<String> used) {
        this.template = template;
        this.used = used;
    }

    /** A blank template sends every value. */
    public static WebhookTemplate parse(String text) {
        if (text.length() > MOST_CHARS) {
            throw new BadInputException(Texts.text("alert.template.tooLong", MOST_CHARS));
        }
        String json = text.replaceFirst("^\uFEFF", "");
        JsonNode tree = read(json.isBlank() ? DEFAULT : json);
        Set<String> used = new TreeSet<>();
        mapStrings(tree, string -> {
            PLACEHOLDER.matcher(string).results().forEach(found -> used.add(found.group(1)));
            return TextNode.valueOf(string);
        });
        Set<String> known = values(Alert.test("", "", null), "").keySet();
        for (String name : used) {
            if (!known.contains(name)) {
                throw new BadInputException(
                        Texts.text("alert.template.unknownPlaceholder", name, String.join(", ", known)));
            }
        }
        return new WebhookTemplate(tree, used);
    }

    private static JsonNode read(String json) {
        try {
            JsonNode tree = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(json);
            if (!tree.isContainerNode()) {
                throw new BadInputException(Texts.text("alert.template.notAContainer"));
            }
            return tree;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new BadInputException(
                    at == null
                            ? Texts.text("alert.template.notJson")
                            : Texts.text("alert.template.notJsonAt", at.getLineNr(), at.getColumnNr()));
        }
    }

    public boolean needsToken() {
        return used.contains(TOKEN);
    }

    /** A string that is one placeholder and nothing else becomes the value itself: a number, a list or null. */
    public String fill(Alert alert, String token) {
        Map<String, JsonNode> values = values(alert, token);
        return mapStrings(template, string -> {
                    Matcher placeholders = PLACEHOLDER.matcher(string);
                    return placeholders.matches()
                            ? values.get(placeholders.group(1))
                            : TextNode.valueOf(placeholders.replaceAll(
                                    found -> Matcher.quoteReplacement(asText(values.get(found.group(1))))));
                })
                .toString();
    }

    private static String asText(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("");
    }

    private static Map<String, JsonNode> values(Alert alert, String token) {
        Map<String, Object> plain = new LinkedHashMap<>();
        plain.put("id", alert.id());
        plain.put("event", alert.kind());
        plain.put("title", alert.title());
        plain.put("job", alert.job());
        plain.put("run", alert.run());
        plain.put("slot", alert.slot());
        plain.put("summary", alert.summary());
        plain.put("nodes", alert.impact().nodes());
        plain.put("exposures", alert.impact().exposures());
        plain.put("url", alert.url());
        plain.put("text", alert.text());
        Map<String, JsonNode> values = new LinkedHashMap<>();
        mapStrings(Json.MAPPER.valueToTree(plain), string -> TextNode.valueOf(SafeText.withoutMentions(string)))
                .properties()
                .forEach(field -> values.put(field.getKey(), field.getValue()));
        values.put(TOKEN, TextNode.valueOf(token));
        return values;
    }

    private static JsonNode mapStrings(JsonNode node, Function<String, JsonNode> change) {
        if (node.isObject()) {
            ObjectNode copy = Json.MAPPER.createObjectNode();
            node.properties().forEach(field -> copy.set(field.getKey(), mapStrings(field.getValue(), change)));
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.MAPPER.createArrayNode();
            node.forEach(element -> copy.add(mapStrings(element, change)));
            return copy;
        }
        return node.isTextual() ? change.apply(node.textValue()) : node;
    }
}
