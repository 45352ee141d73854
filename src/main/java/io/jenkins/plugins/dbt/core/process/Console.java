package io.jenkins.plugins.dbt.core.process;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.source.ProjectFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The console of a command that runs nodes, made from dbt's JSON log. dbt formats every event once for each of its
 * logs, printed or not, so it is quicker with just one. And the file of dbt 2.0 is JSON only if its console's format is.
 */
public final class Console {
    /** With these dbt 1.x prints no event itself, and colours none. */
    public static final List<Argument> OFF = List.of(
            Argument.of("--log-format", "json"),
            Argument.of("--log-level", "none"),
            Argument.of("--no-use-colors"),
            Argument.of("--no-use-colors-file"));

    /** The same for dbt 2.0. Each refuses the other's level, and 2.0 warns of flags about colours. */
    public static final List<Argument> OFF_IN_2 =
            List.of(Argument.of("--log-format", "json"), Argument.of("--log-level", "off"));

    /** What dbt 2.0 answers to {@link #OFF}, before it does anything. */
    static final String REFUSAL = "invalid value 'none' for '--log-level";

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*[A-Za-z]");

    static final Set<String> LEVELS = Set.of("info", "warn", "error");

    private static final List<String> SHAPING = List.of("--log-format", "--log-level", "--debug", "--quiet");

    /** dbt blanks a secret wherever its text stands in a line, also in a key or a number, and the line is then no JSON. */
    private static final Pattern SPOILS_JSON = Pattern.compile(".{1,7}|[-+.e\\d]+");

    private Console() {}

    /** Whether dbt would print its usual text, and its log is sure to hold the same. */
    public static boolean isUsual(DbtCommand command, ProjectFiles files, Map<String, String> env) throws IOException {
        Set<String> ofProject = files.flags();
        return Stream.of("-d", "-q").noneMatch(command::has)
                && SHAPING.stream()
                        .noneMatch(flag -> command.has(flag)
                                || Flags.fromEnvironment(flag, env) != null
                                || ofProject.contains(flag.substring(2).replace('-', '_')))
                && env.entrySet().stream()
                        .noneMatch(variable -> variable.getKey().startsWith(Workspace.SECRET_PREFIX)
                                && SPOILS_JSON.matcher(variable.getValue()).matches());
    }

    static String withoutColours(CharSequence text) {
        return COLOUR.matcher(text).replaceAll("");
    }

    /** What dbt would have printed for an event, with its line end, or nothing. */
    static String text(JsonNode event) {
        JsonNode info = event.path("info");
        String message = info.path("msg").asText() + "\n";
        if (!LEVELS.contains(info.path("level").asText())) {
            return "";
        } else if (info.path("name").asText().equals("PrintEvent")) {
            return message;
        }
        return info.path("ts").asText().replaceFirst(".*T([\\d:]{8}).*", "$1  ") + message;
    }
}
