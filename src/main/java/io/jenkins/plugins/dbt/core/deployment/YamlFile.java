package io.jenkins.plugins.dbt.core.deployment;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns the bytes of a file into YAML's nodes. It constructs no object, so a tag in the file can name no class. */
final class YamlFile {
    /** A cron line that begins with a character to which YAML gives a meaning. */
    private static final Pattern BARE_CRON = Pattern.compile("[^#\"']*[-:\\[,]\\s*(\\*[ /,]|@\\w).*");

    private YamlFile() {}

    static Value read(byte[] bytes) {
        String text = decode(bytes);
        text.codePoints().filter(c -> !StreamReader.isPrintable(c)).findFirst().ifPresent(c -> {
            throw new InvalidFileException(
                    lineOf(text, text.indexOf(c)),
                    Texts.text("deployment.file.invisibleCharacter", "%04X".formatted(c)));
        });
        Node root = compose(text);
        if (root == null) {
            throw new InvalidFileException(1, Texts.text("deployment.file.empty"));
        }
        return new Value(Texts.text("deployment.value.file"), Value.lineOf(root), new Aliases().resolve(root));
    }

    private static String decode(byte[] bytes) {
        StringWriter text = new StringWriter();
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            String damaged = new String(bytes, StandardCharsets.UTF_8);
            throw new InvalidFileException(
                    lineOf(damaged, Math.max(0, damaged.indexOf('\uFFFD'))), Texts.text("deployment.file.notUtf8"));
        }
    }

    private static int lineOf(String text, int index) {
        return (int) (text.substring(0, index) + ".").lines().count();
    }

    private static Node compose(String text) {
        LoaderOptions options = new LoaderOptions();
        // Aliases has the limits that count, and can name the line. This one only protects the stack until then.
        options.setNestingDepthLimit(2 * Aliases.MOST_LEVELS);
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        StreamReader reader = new StreamReader(text);
        try {
            return new Composer(new ParserImpl(reader, options), new Resolver(), options).getSingleNode();
        } catch (MarkedYAMLException e) {
            throw explain(e, text);
        } catch (YAMLException | NumberFormatException e) {
            throw new InvalidFileException(
                    reader.getLine() + 1, Texts.text("deployment.yaml.unreadable", e.getMessage()));
        }
    }

    /** The exception's own message would quote the text around the place, which may hold a secret. */
    private static InvalidFileException explain(MarkedYAMLException failure, String text) {
        int line = failure.getProblemMark().getLine() + 1;
        if (text.lines().skip(line - 1L).limit(1).anyMatch(BARE_CRON.asMatchPredicate())) {
            return new InvalidFileException(line, Texts.text("deployment.yaml.bareCron"));
        }
        Mark start = failure.getContextMark();
        boolean beganEarlier = start != null && failure.getContext() != null && start.getLine() + 1 != line;
        return new InvalidFileException(
                line,
                beganEarlier
                        ? Texts.text(
                                "deployment.yaml.invalidSince",
                                failure.getProblem(),
                                failure.getContext(),
                                start.getLine() + 1)
                        : Texts.text("deployment.yaml.invalid", failure.getProblem()));
    }
}
