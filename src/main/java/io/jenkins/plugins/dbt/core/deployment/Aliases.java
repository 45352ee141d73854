package io.jenkins.plugins.dbt.core.deployment;

import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Copies YAML's nodes into a plain tree, in which aliases and merge keys are written out and every key is unique text.
 * Aliases can make a short file endless, so the copy is bounded.
 */
final class Aliases {
    static final int MOST_LEVELS = 20;

    /** Each value counts as its length and {@link #COST_OF_A_VALUE}. */
    private static final int MOST_CHARS = 4_000_000;

    private static final int COST_OF_A_VALUE = 20;

    private final Resolver resolver = new Resolver();
    private int chars;

    private int anchors;

    Node resolve(Node root) {
        return copy(root, 0);
    }

    /** A value at the top of the file gets an anchor if there is one anywhere in it. No other value keeps one. */
    private Node copy(Node node, int level) {
        int before = anchors;
        anchors += node.getAnchor() == null ? 0 : 1;
        Node copy = copyContent(node, level);
        if (level == 1 && anchors > before) {
            copy.setAnchor("used");
        }
        return copy;
    }

    private Node copyContent(Node node, int level) {
        chars += COST_OF_A_VALUE
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (level > MOST_LEVELS) {
            throw refusal(node, Texts.text("deployment.yaml.tooDeep", MOST_LEVELS));
        }
        if (chars > MOST_CHARS) {
            throw refusal(node, Texts.text("deployment.yaml.tooManyAliases"));
        }
        if (!node.getTag().equals(impliedTag(node))) {
            throw refusal(node, Texts.text("deployment.yaml.tag"));
        }
        if (node instanceof ScalarNode scalar) {
            if (!StreamReader.isPrintable(scalar.getValue())) {
                throw refusal(node, Texts.text("deployment.yaml.escapedControl"));
            }
            ScalarStyle style = scalar.isPlain() ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED;
            return new ScalarNode(node.getTag(), scalar.getValue(), node.getStartMark(), null, style);
        }
        if (node instanceof SequenceNode list) {
            List<Node> items = new ArrayList<>();
            list.getValue().forEach(item -> items.add(copy(item, level + 1)));
            return new SequenceNode(Tag.SEQ, true, items, node.getStartMark(), null, FlowStyle.BLOCK);
        }
        return new MappingNode(
                Tag.MAP, true, entries((MappingNode) node, level), node.getStartMark(), null, FlowStyle.BLOCK);
    }

    private Tag impliedTag(Node node) {
        return node instanceof ScalarNode scalar
                ? resolver.resolve(node.getNodeId(), scalar.getValue(), scalar.isPlain())
                : resolver.resolve(node.getNodeId(), null, true);
    }

    /** A map's own entries win over those that it merges in, and of those the first wins. */
    private List<NodeTuple> entries(MappingNode map, int level) {
        Map<String, NodeTuple> own = new LinkedHashMap<>();
        Map<String, NodeTuple> all = new LinkedHashMap<>();
        for (NodeTuple entry : map.getValue()) {
            if (!(copy(entry.getKeyNode(), level + 1) instanceof ScalarNode key)) {
                throw refusal(entry.getKeyNode(), Texts.text("deployment.yaml.keyNotText"));
            }
            Node value = copy(entry.getValueNode(), level + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                merged(key, value).forEach(other -> all.putIfAbsent(Value.keyOf(other), other));
            } else if (own.put(key.getValue(), new NodeTuple(key, value)) != null) {
                throw refusal(key, Texts.text("deployment.yaml.keyTwice", key.getValue()));
            }
        }
        all.putAll(own);
        return List.copyOf(all.values());
    }

    private static List<NodeTuple> merged(Node key, Node value) {
        List<NodeTuple> entries = new ArrayList<>();
        for (Node source : value instanceof SequenceNode list ? list.getValue() : List.of(value)) {
            if (!(source instanceof MappingNode map)) {
                throw refusal(key, Texts.text("deployment.yaml.badMerge"));
            }
            entries.addAll(map.getValue());
        }
        return entries;
    }

    private static InvalidFileException refusal(Node node, String message) {
        return new InvalidFileException(Value.lineOf(node), message);
    }
}
