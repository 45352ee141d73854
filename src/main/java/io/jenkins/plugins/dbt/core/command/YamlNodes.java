package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads YAML as written, without deciding what is a number, a date or a boolean. YAML libraries disagree on that, and
 * only dbt's opinion counts.
 */
public final class YamlNodes {
    /** The tag of every node that was not given one. */
    static final Tag UNTAGGED = new Tag("untagged");

    private YamlNodes() {}

    /**
     * The root of the text, or null if it has only comments.
     *
     * @param subject begins the message that refuses text that is not YAML
     */
    @CheckForNull
    public static Node parse(String text, String subject) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(10_000);
        try {
            return new Composer(new ParserImpl(new StreamReader(text), options), new Undecided(), options)
                    .getSingleNode();
        } catch (MarkedYAMLException e) {
            // The whole message would quote the text, which may hold secrets.
            Mark at = e.getProblemMark();
            throw new BadInputException(
                    Texts.text("command.yaml.invalidAt", subject, at.getLine() + 1, at.getColumn() + 1));
        } catch (YAMLException e) {
            throw new BadInputException(Texts.text("command.yaml.invalid", subject, e.getMessage()));
        }
    }

    /** The entries of a map by key; none for anything else. */
    public static Map<String, Node> entries(@CheckForNull Node node) {
        Map<String, Node> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                entries.put(text(entry.getKeyNode()), entry.getValueNode());
            }
        }
        return entries;
    }

    /** The text of a scalar; empty for anything else. */
    public static String text(@CheckForNull Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static final class Undecided extends Resolver {
        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            return UNTAGGED;
        }
    }
}
