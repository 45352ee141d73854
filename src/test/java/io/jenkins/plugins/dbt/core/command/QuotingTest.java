package io.jenkins.plugins.dbt.core.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** Any text survives each layer of quoting between a form and dbt. */
class QuotingTest {
    private static final YAMLMapper YAML = new YAMLMapper();

    @Provide
    Arbitrary<String> text() {
        Arbitrary<String> syntax = Arbitraries.of(
                "'", "\"", "\\", "$", "${A}", "$(id)", "`", " ", "\t", "\n", "\r", "\r\n", "#", ": ", ",", "{", "]",
                "&", "*", "!", "-", "~", ";", "=", "%", "a", "1", "é", "日本", "😀", "\u0085", "\u00a0", "\u2028",
                "\uFEFF", "\u001b");
        return syntax.list().ofMaxSize(12).map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<List<String>> words() {
        return text().list().ofMinSize(1).ofMaxSize(8);
    }

    @Property(seed = "1")
    void theSplitterReadsBackWhatWasQuoted(@ForAll("words") List<String> words) {
        assertThat(new ShellWords(ShellWords.join(words)).next()).isEqualTo(words);
    }

    @Property(seed = "2", tries = 100)
    void aShellReadsBackWhatWasQuoted(@ForAll("words") List<String> words) throws IOException {
        Process shell = new ProcessBuilder("sh").start();
        try (OutputStream script = shell.getOutputStream()) {
            script.write(("printf '%s\\0' " + ShellWords.join(words)).getBytes(UTF_8));
        }

        assertThat(shell.getInputStream()).hasBinaryContent((String.join("\0", words) + "\0").getBytes(UTF_8));
    }

    @Property(seed = "3")
    void varsKeepTheirTextThroughDisplayAndParse(@ForAll("text") String key, @ForAll("words") List<String> values)
            throws IOException {
        JsonNode vars = Json.MAPPER.valueToTree(Map.of(key, values));
        DbtCommand command = DbtCommand.parse("run").withArguments(List.of("--vars", vars.toString()));

        assertThat(YAML.readTree(DbtCommand.parse(command.display()).argv().get(2)))
                .isEqualTo(vars);
    }

    @Property(seed = "4")
    void anExpandedValueIsOneString(@ForAll("text") String value) throws IOException {
        DbtCommand command = DbtCommand.parse("run --vars '{a: \"$X\"}'").expand(text -> text.replace("$X", value));

        assertThat(YAML.readTree(command.argv().get(2))).isEqualTo(Json.MAPPER.valueToTree(Map.of("a", value)));
    }

    @Property(seed = "5", tries = 3000)
    void anyTextIsRefusedOrShownInAFormThatMeansTheSame(@ForAll("text") String text, @ForAll boolean asVars) {
        DbtCommand command;
        try {
            command = asVars
                    ? DbtCommand.parse("run").withArguments(List.of("--vars", "a: " + text))
                    : DbtCommand.parse("run --state " + text);
        } catch (BadInputException e) {
            assertThat(e).message().isNotBlank();
            return;
        }
        assertThat(DbtCommand.parse(command.display()).argv()).isEqualTo(command.argv());
    }

    @Test
    void readsYamlAndJsonAsEditorsSaveThem() {
        assertThat(
                        merge(
                                "\uFEFF# mine\r\na: &x [1, b]\r\nc: *x\r\nd: !!str 5\r\ne: |\r\n  two\r\n  lines\r\nf: a, b\r\n"))
                .isEqualTo("{a: [1, b], c: [1, b], d: !<tag:yaml.org,2002:str> 5, e: \"two\\nlines\\n\", f: \"a, b\"}");
        assertThat(merge("{\n\t\"a\":\t\"\\ud83d\\ude00\\/\",\n\t\"b\": [\n\t\t1\n\t]\n}\n"))
                .isEqualTo("{\"a\": \"😀/\", \"b\": [1]}");
        assertThat(merge("a: x" + "😀".repeat(2000))).isEqualTo("{a: \"x" + "😀".repeat(2000) + "\"}");
        assertThat(merge("a: " + "😀".repeat(2000))).isEqualTo("{a: \"" + "😀".repeat(2000) + "\"}");
    }

    private static String merge(String vars) {
        return YamlMap.merge("--vars", List.of(vars));
    }
}
