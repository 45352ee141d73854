package io.jenkins.plugins.dbt.core.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.sql.Sql;
import java.util.List;

/**
 * What a run of a dbt job does, with variable references still unexpanded, so that it holds no secret. The ledger
 * stores this as JSON, so the components keep their names.
 *
 * @param commands one dbt command on each line
 * @param eventTime whether the window also bounds the batches of microbatch models
 * @param sql what runs in place of commands, for which only the target among the options counts
 */
public record Plan(
        String commands,
        Options options,
        boolean eventTime,

        @JsonInclude(JsonInclude.Include.NON_NULL) @CheckForNull
        Sql sql) {

    public Plan(String commands, Options options, boolean eventTime) {
        this(commands, options, eventTime, null);
    }

    public static Plan of(Sql sql, @CheckForNull String target) {
        return new Plan("", new Options(null, null, null, target, null, null, false), false, sql);
    }

    /** A command that has the plan's project, profile, target and vars, for whatever is to reach its warehouse. */
    public DbtCommand context() {
        DbtCommand bare = DbtCommand.parse("compile").withDefaults(options);
        if (sql == null) {
            return steps().stream()
                    .filter(command -> !List.of("--version", "deps", "clean").contains(command.name()))
                    .findFirst()
                    .orElse(bare);
        }
        String profile = sql.profile();
        return profile == null ? bare : bare.withArguments(List.of("--profile", profile));
    }

    /** The commands in order, each with those options that it accepts. SQL has none. */
    public List<DbtCommand> steps() {
        if (sql != null) {
            return List.of();
        }
        return DbtCommand.parseLines(commands).stream()
                .map(command -> command.withDefaults(options))
                .toList();
    }

    /** The commands for people. A plan that cannot run shows as it was written, and its run says what is wrong. */
    public List<String> lines() {
        if (sql != null) {
            return List.of(sql.summary());
        }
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
        if (sql != null) {
            throw new BadInputException(Texts.text("run.sqlHasNoFullRefresh"));
        }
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
