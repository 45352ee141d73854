package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.invocation.DbtCommand;
import io.jenkins.plugins.dbt.core.invocation.Options;
import java.util.List;

/**
 * What a run of a dbt job does, with variable references still unexpanded, so that it holds no secret. The ledger
 * stores this as JSON, so the components keep their names.
 *
 * @param commands one dbt command on each line
 * @param eventTime whether the window also bounds the batches of microbatch models
 */
public record Plan(String commands, Options options, boolean eventTime) {

    /** The commands in order, each with those options that it accepts. */
    public List<DbtCommand> steps() {
        return DbtCommand.parseLines(commands).stream()
                .map(command -> command.withDefaults(options))
                .toList();
    }

    /** The commands for people. A plan that cannot run shows as it was written, and its run says what is wrong. */
    public List<String> lines() {
        try {
            return steps().stream().map(DbtCommand::display).toList();
        } catch (BadInputException e) {
            return commands.lines().toList();
        }
    }

    /** One line for the run list. */
    public String summary() {
        return String.join("; ", lines());
    }

    public Plan withFullRefresh() {
        return with(commands, options.select(), options.exclude(), options.selector(), true);
    }

    /** A one-off command with this plan's target, vars and threads, and none of its selection. */
    public Plan manual(String command, @CheckForNull String select) {
        return with(command, select, null, null, false);
    }

    private Plan with(
            String lines,
            @CheckForNull String select,
            @CheckForNull String exclude,
            @CheckForNull String selector,
            boolean fullRefresh) {
        return new Plan(
                lines,
                new Options(
                        select, exclude, selector, options.target(), options.vars(), options.threads(), fullRefresh),
                eventTime);
    }
}
