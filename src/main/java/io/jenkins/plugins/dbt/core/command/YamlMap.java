package io.jenkins.plugins.dbt.core.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Rewrites the value of {@code --vars} or {@code --args} on one line. A scalar that could be anything but text keeps
 * its spelling and its lack of quotes, so dbt reads it as it would have read the original.
 */
public final class YamlMap {
    private static final int MAX_DEPTH = 50;

    /** Covers every number, boolean, date and null of YAML, and nothing that is syntax inside braces. */
    private static final Pattern BARE = Pattern.compile("(?!.*:( |$))(?!-( |$))[\\w.+~<-][\\w.+:< \\t-]*");

    /** A variable's value takes a type only if it is spelled in the one obvious way, so 007 stays text. */
    private static final Pattern TYPED = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d*[1-9])?");

    private static final Pattern REFERENCE = Pattern.compile("\\$\\w+|\\$\\{\\w+}");
    private static final Pattern BRACED = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern HIDDEN = Pattern.compile("\\$\uE000(\\w+)\uE001");

    private final String flag;

    @CheckForNull
    private final UnaryOperator<String> expander;

    private int length;

    private YamlMap(String flag, @CheckForNull UnaryOperator<String> expander) {
        this.flag = flag;
        this.expander = expander;
    }

    /** The entries of all the maps, of which a later one wins. References to variables stay as they are. */
    static String merge(String flag, List<String> maps) {
        return new YamlMap(flag, null).write(maps);
    }

    /** Passes each value through the expander, whose result cannot change the structure. This is fit for dbt. */
    static String expand(String flag, String map, UnaryOperator<String> expander) {
        return new YamlMap(flag, expander).write(List.of(map));
    }

    /** Leaves out the entries that refer to one of the variables. */
    static String without(String flag, String map, Set<String> variables) {
        return new YamlMap(flag, null)
                .write(
                        List.of(map),
                        entry -> REFERENCE
                                .matcher(entry)
                                .results()
                                .noneMatch(reference ->
                                        variables.contains(reference.group().replaceAll("[${}]", ""))));
    }

    public static String of(Map<String, String> texts) {
        return texts.entrySet().stream()
                .map(entry -> quote(entry.getKey()) + ": " + quote(entry.getValue()))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private String write(List<String> maps) {
        return write(maps, entry -> true);
    }

    private String write(List<String> maps, Predicate<String> keep) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String map : maps) {
            for (NodeTuple entry : parse(map)) {
                entries.put(YamlNodes.text(entry.getKeyNode()), entry(entry, 0));
            }
        }
        return entries.values().stream().filter(keep).collect(Collectors.joining(", ", "{", "}"));
    }

    private List<NodeTuple> parse(String text) {
        refuseIf(text.length() > CommandParser.MAX_CHARS);
        // The braces of an unquoted ${NAME} would be syntax to YAML.
        String yaml = BRACED.matcher(jsonAsYaml(text)).replaceAll("\\$\uE000$1\uE001");
        Node root = YamlNodes.parse(yaml, Texts.text("command.map.subject", flag));
        if (root instanceof MappingNode map) {
            return map.getValue();
        } else if (root == null) {
            return List.of();
        }
        throw new BadInputException(Texts.text("command.map.notAMap", flag));
    }

    /** Rewrites text that is JSON, whose tabs, escaped slashes and Unicode line ends the YAML reader would misread. */
    private static String jsonAsYaml(String text) {
        StringBuilder yaml = new StringBuilder();
        try (JsonParser json = Json.MAPPER.createParser(text.getBytes(UTF_8))) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                boolean isText = token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING;
                yaml.append(isText ? quote(json.getText()) : json.getText());
                if (token == JsonToken.FIELD_NAME) {
                    yaml.append(": ");
                } else if (!token.isStructStart() && !json.getParsingContext().inRoot()) {
                    // YAML allows a comma after the last item too.
                    yaml.append(", ");
                }
            }
            return yaml.toString();
        } catch (IOException e) {
            return text;
        }
    }

    private String entry(NodeTuple entry, int depth) {
        if (!(entry.getKeyNode() instanceof ScalarNode key)) {
            throw new BadInputException(Texts.text("command.map.nameNotText", flag));
        }
        if (key.isPlain()
                && key.getValue().contains(":")
                && entry.getValueNode() instanceof ScalarNode value
                && value.getValue().isEmpty()) {
            throw new BadInputException(Texts.text("command.map.nameWithoutValue", flag));
        }
        return tag(key) + scalar(key, null) + ": " + node(entry.getValueNode(), depth + 1);
    }

    private String node(Node node, int depth) {
        // Aliases can make a short text endless.
        length += 1 + YamlNodes.text(node).length();
        refuseIf(depth > MAX_DEPTH || length > CommandParser.MAX_CHARS);
        if (node instanceof MappingNode map) {
            return map.getValue().stream()
                    .map(entry -> entry(entry, depth))
                    .collect(Collectors.joining(", ", tag(node) + "{", "}"));
        } else if (node instanceof SequenceNode list) {
            return list.getValue().stream()
                    .map(item -> node(item, depth + 1))
                    .collect(Collectors.joining(", ", tag(node) + "[", "]"));
        }
        return tag(node) + scalar((ScalarNode) node, expander);
    }

    private String scalar(ScalarNode node, @CheckForNull UnaryOperator<String> expansion) {
        String written = HIDDEN.matcher(node.getValue()).replaceAll("\\${$1}");
        String value = expansion == null ? written : expansion.apply(written);
        if (!node.isPlain()) {
            return quote(value);
        } else if (written.isEmpty()) {
            return tag(node).isEmpty() ? "null" : quote(value);
        }
        boolean bare = value.equals(written)
                ? BARE.matcher(value).matches()
                        || (expander == null && REFERENCE.matcher(value).matches())
                : TYPED.matcher(value).matches();
        return bare ? value : quote(value);
    }

    private static String tag(Node node) {
        return node.getTag().equals(YamlNodes.UNTAGGED) ? "" : "!<" + node.getTag() + "> ";
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            switch (c) {
                case '"', '\\' -> quoted.append('\\').append(c);
                case '\n' -> quoted.append("\\n");
                case '\r' -> quoted.append("\\r");
                case '\t' -> quoted.append("\\t");
                default -> quoted.append(printable(c));
            }
        }
        return quoted.append('"').toString();
    }

    private static String printable(char c) {
        boolean asItIs = !Character.isISOControl(c) && "\u2028\u2029\uFEFF\uFFFE\uFFFF".indexOf(c) < 0;
        return asItIs ? String.valueOf(c) : "\\u%04x".formatted((int) c);
    }

    private void refuseIf(boolean tooLarge) {
        if (tooLarge) {
            throw new BadInputException(Texts.text("command.map.tooLarge", flag, CommandParser.MAX_CHARS, MAX_DEPTH));
        }
    }
}
