package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The flags of dbt that the plugin reads or sets. Any other is passed on with the words that follow it. */
public final class Flags {
    public static final String SELECT = "--select";
    public static final String EXCLUDE = "--exclude";
    public static final String SELECTOR = "--selector";
    public static final String FULL_REFRESH = "--full-refresh";
    public static final String THREADS = "--threads";
    public static final String TARGET = "--target";
    public static final String VARS = "--vars";
    public static final String ARGS = "--args";
    public static final String EVENT_TIME_START = "--event-time-start";
    public static final String EVENT_TIME_END = "--event-time-end";
    public static final String PROFILE = "--profile";
    public static final String PROFILES_DIR = "--profiles-dir";
    public static final String PROJECT_DIR = "--project-dir";
    public static final String TARGET_PATH = "--target-path";
    public static final String STATE = "--state";
    public static final String DEFER_STATE = "--defer-state";
    public static final String INDIRECT_SELECTION = "--indirect-selection";

    public static final Set<String> SELECTION = Set.of(SELECT, EXCLUDE, SELECTOR);

    /** These say which project and target a command is about, and its helper commands get them too. */
    public static final Set<String> CONTEXT = Set.of(PROJECT_DIR, PROFILES_DIR, PROFILE, TARGET, VARS);

    /** Each takes the words up to the next flag, and adds to what it was given before. */
    public static final Set<String> LISTS = Set.of(SELECT, EXCLUDE);

    static final Set<String> MAPS = Set.of(VARS, ARGS);

    /** Has all that may stand before the subcommand, where a value such as {@code debug} could be taken for one. */
    static final Set<String> SINGLE_VALUED = Set.of(
            SELECTOR,
            THREADS,
            TARGET,
            VARS,
            ARGS,
            EVENT_TIME_START,
            EVENT_TIME_END,
            PROFILE,
            PROFILES_DIR,
            PROJECT_DIR,
            TARGET_PATH,
            STATE,
            DEFER_STATE,
            INDIRECT_SELECTION,
            "--log-format",
            "--log-level",
            "--printer-width",
            "--record-timing-info",
            "--warn-error-options");

    /** The plugin follows dbt through the log file that these describe. */
    static final Set<String> RESERVED =
            Set.of("--log-path", "--log-format-file", "--log-level-file", "--log-file-max-bytes");

    private Flags() {}

    static String longName(String flag) {
        return switch (flag) {
            case "-s" -> SELECT;
            case "-m", "--model" -> "--models";
            case "-f" -> FULL_REFRESH;
            case "-t" -> TARGET;
            case "-r" -> "--record-timing-info";
            default -> flag;
        };
    }

    static void refuseConflicts(List<Argument> arguments) {
        Set<String> flags = arguments.stream().map(Argument::flag).collect(Collectors.toSet());
        if (flags.contains(SELECTOR) && (flags.contains(SELECT) || flags.contains(EXCLUDE))) {
            throw new BadInputException(Texts.text("command.flag.selectorAndSelect"));
        }
    }

    /** The value that dbt takes from the environment for a flag that is not given. */
    @CheckForNull
    public static String fromEnvironment(String flag, Map<String, String> env) {
        String name = flag.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
        String value = env.getOrDefault("DBT_ENGINE_" + name, env.getOrDefault("DBT_" + name, ""));
        return value.isEmpty() ? null : value;
    }
}
