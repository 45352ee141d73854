package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The settings of a job or step that become flags of each command that accepts them. Blank text counts as absent. The
 * ledger stores this as JSON, so the components keep their names.
 *
 * @param vars a map, as YAML or JSON text
 */
public record Options(
        @CheckForNull String select,
        @CheckForNull String exclude,
        @CheckForNull String selector,
        @CheckForNull String target,
        @CheckForNull String vars,
        @CheckForNull Integer threads,
        boolean fullRefresh)
        implements Serializable {

    public static final Options NONE = new Options(null, null, null, null, null, null, false);

    /** Refuses settings that dbt would reject or silently ignore. */
    public void validate() {
        if (threads != null && threads < 1) {
            throw new BadInputException(Texts.text("command.flag.tooFewThreads", threads));
        }
        Flags.refuseConflicts(arguments());
    }

    List<Argument> arguments() {
        List<Argument> arguments = new ArrayList<>();
        add(arguments, Flags.SELECT, select);
        add(arguments, Flags.EXCLUDE, exclude);
        add(arguments, Flags.SELECTOR, selector);
        add(arguments, Flags.TARGET, target);
        add(arguments, Flags.VARS, vars);
        add(arguments, Flags.THREADS, threads == null ? null : threads.toString());
        if (fullRefresh) {
            arguments.add(Argument.of(Flags.FULL_REFRESH));
        }
        return arguments;
    }

    private static void add(List<Argument> arguments, String flag, @CheckForNull String value) {
        if (value != null && !value.isBlank()) {
            // Indentation has a meaning in YAML.
            arguments.add(Argument.of(flag, flag.equals(Flags.VARS) ? value : value.strip())
                    .normalized());
        }
    }
}
