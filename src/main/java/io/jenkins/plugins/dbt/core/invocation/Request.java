package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.command.YamlMap;
import java.util.Map;
import java.util.Set;

/**
 * One invocation to be made.
 *
 * @param window null for a run without a slot
 * @param eventTime whether the window also bounds the batches of microbatch models
 * @param alreadyDone the ids of the nodes that an earlier attempt or another job has run, or null
 * @param lane 0, or a higher number for a call that runs beside others in one project folder
 */
public record Request(
        DbtCommand command,
        @CheckForNull Window window,
        boolean eventTime,
        @CheckForNull Set<String> alreadyDone,
        int lane) {

    public Request {
        alreadyDone = alreadyDone == null ? null : Set.copyOf(alreadyDone);
    }

    /** A first attempt without a slot. */
    public static Request of(DbtCommand command) {
        return new Request(command, null, false, null, 0);
    }

    DbtCommand commandWithWindow() {
        return commandWithWindow(SlotPassing.Way.WRITTEN_OUT);
    }

    DbtCommand commandWithWindow(SlotPassing.Way way) {
        // Any vars given to dbt retry replace all those of the command that it repeats.
        if (window == null || (command.subcommand() == Subcommand.RETRY && !command.has(Flags.VARS))) {
            return command;
        }
        Map<String, String> vars = way.vars(window);
        DbtCommand result = vars.isEmpty() ? command : command.withDefault(Argument.of(Flags.VARS, YamlMap.of(vars)));
        boolean bounded = command.has(Flags.EVENT_TIME_START) || command.has(Flags.EVENT_TIME_END);
        return eventTime && !bounded && command.subcommand().accepts(Flags.EVENT_TIME_START)
                ? result.with(window.eventTimeFlags())
                : result;
    }
}
