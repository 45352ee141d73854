package io.jenkins.plugins.dbt.core.deployment;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value of the file, which refuses to be read as what it is not.
 *
 * @param what begins a sentence about it
 * @param line of its key, or of its dash in a list
 * @param node as {@link Aliases} made it
 */
record Value(String what, int line, Node node) {
    private static final Pattern ESCAPED = Pattern.compile("[\"\\\\\\v]");

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    static String keyOf(NodeTuple entry) {
        return ((ScalarNode) entry.getKeyNode()).getValue();
    }

    static String shortened(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most)) + "…";
    }

    boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    /** Whether this value at the top of the file, or something in it, is there to be used elsewhere through an alias. */
    boolean holdsAnchors() {
        return node.getAnchor() != null;
    }

    /** As it is written, so a name such as {@code 007} or {@code no} stays what it is. */
    String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw refusal(Texts.text("deployment.value.notText", what));
        }
        if (isNull() || scalar.getValue().isBlank()) {
            throw refusal(Texts.text("deployment.value.empty", what));
        }
        return scalar.getValue().strip();
    }

    boolean flag() {
        if (!node.getTag().equals(Tag.BOOL)) {
            throw refusal(Texts.text("deployment.value.notAFlag", what));
        }
        return text().matches("(?i)true|yes|on");
    }

    /** The text as the parser reads it, whose refusal gets this value's line. */
    <T> T as(Function<String, T> parser) {
        return checked(() -> parser.apply(text()));
    }

    <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInputException e) {
            throw refusal(e.getMessage());
        }
    }

    List<Value> items(int most) {
        if (isNull()) {
            return List.of();
        }
        if (!(node instanceof SequenceNode list)) {
            throw refusal(Texts.text("deployment.value.notAList", what));
        }
        if (list.getValue().size() > most) {
            throw refusal(Texts.text("deployment.value.tooManyItems", what, most));
        }
        return list.getValue().stream()
                .map(item -> new Value(Texts.text("deployment.value.item", what), lineOf(item), item))
                .toList();
    }

    /** Takes a single value for a list of one. */
    List<Value> oneOrMore(int most) {
        return node instanceof SequenceNode || isNull() ? items(most) : List.of(this);
    }

    Map<String, Value> entries() {
        if (!(node instanceof MappingNode map)) {
            throw refusal(Texts.text("deployment.value.notAMap", what));
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        for (NodeTuple entry : map.getValue()) {
            String key = keyOf(entry);
            entries.put(key, new Value('"' + key + '"', lineOf(entry.getKeyNode()), entry.getValueNode()));
        }
        return entries;
    }

    /**
     * Keeps each value's spelling and whether it has quotes, as only dbt decides what is a number or a date. The
     * library's own writer does not: it would make a number of {@code 089}.
     *
     * @param values changes the text of each value, and not of the keys
     */
    String yaml(UnaryOperator<String> values) {
        return yaml(node, "\n", values).strip();
    }

    private static String yaml(Node node, String lineStart, UnaryOperator<String> values) {
        StringBuilder text = new StringBuilder();
        if (node instanceof MappingNode map) {
            map.getValue()
                    .forEach(entry -> text.append(lineStart)
                            .append(yaml(entry.getKeyNode(), "", key -> key).strip())
                            .append(':')
                            .append(yaml(entry.getValueNode(), lineStart + "  ", values)));
            return text.isEmpty() ? " {}" : text.toString();
        }
        if (node instanceof SequenceNode list) {
            list.getValue()
                    .forEach(item -> text.append(lineStart).append('-').append(yaml(item, lineStart + "  ", values)));
            return text.isEmpty() ? " []" : text.toString();
        }
        ScalarNode scalar = (ScalarNode) node;
        String value = values.apply(scalar.getValue());
        if (scalar.isPlain() && value.matches("\\V*")) {
            return " " + value;
        }
        String escaped = ESCAPED.matcher(value)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
        return " \"" + escaped + '"';
    }

    InvalidFileException refusal(String message) {
        return new InvalidFileException(line, message);
    }
}
