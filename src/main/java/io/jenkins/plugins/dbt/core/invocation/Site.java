package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.process.Console;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import java.io.Serializable;
import java.util.List;

/**
 * The places of one invocation on its host.
 *
 * @param target the absolute path of dbt's target folder
 * @param controlPath the control folder as dbt names it, from the project's root
 * @param flags tell dbt about these places, by relative paths where possible
 * @param usualConsole as {@link Console#isUsual} says
 */
record Site(
        ControlFolder control,
        Packages packages,
        String target,
        String controlPath,
        List<Argument> flags,
        boolean usualConsole)
        implements Serializable {

    /** Points a command at this site. */
    DbtCommand place(DbtCommand command) {
        return command.with(flags.stream()
                .filter(argument -> command.subcommand().accepts(argument.flag()))
                .toList());
    }

    /** Whether the command's console is to be made from its log. */
    boolean makesConsole(DbtCommand command) {
        return usualConsole && command.subcommand().builds();
    }
}
