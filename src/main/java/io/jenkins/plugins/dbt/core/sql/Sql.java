package io.jenkins.plugins.dbt.core.sql;

import com.fasterxml.jackson.annotation.JsonInclude;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What a dbt job runs in place of commands: a script, or else the upkeep of a history table. The ledger stores this as
 * JSON, so the components keep their names.
 *
 * @param profile null for that of the connection's dbt project, or else the only one in profiles.yml
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Sql(
        @CheckForNull String script,
        @CheckForNull HistoryTable history,
        @CheckForNull String profile) {
    private static final int NAMED_STATEMENTS = 3;

    /** The script gets the line ends that it would have from any other editor, and loses a byte-order mark. */
    public static Sql ofScript(String script, @CheckForNull String profile) {
        return new Sql(script.replace("\r\n", "\n").replaceFirst("^\uFEFF", "").strip(), null, profile);
    }

    public static Sql ofHistory(HistoryTable history, @CheckForNull String profile) {
        return new Sql(null, history, profile);
    }

    /** Refuses what could run on no warehouse. Which one it is, only the profile on the agent says. */
    public void validate() {
        if (history == null) {
            statements();
        } else {
            history.validate();
        }
    }

    /** One line for people, also for what cannot run. */
    public String summary() {
        if (history != null) {
            return Texts.text("sql.summary.history", history.table());
        }
        try {
            List<Statement> statements = statements();
            int more = statements.size() - NAMED_STATEMENTS;
            String titles = statements.stream()
                    .limit(NAMED_STATEMENTS)
                    .map(Statement::title)
                    .collect(Collectors.joining("; "));
            return more > 0
                    ? Texts.text("sql.summary.abridged", titles, more)
                    : Texts.text("sql.summary.whole", titles);
        } catch (BadInputException e) {
            return Texts.text("sql.summary.unreadable");
        }
    }

    /** In the first dialect that can read the script. */
    private List<Statement> statements() {
        BadInputException first = null;
        for (Dialect dialect : Dialect.values()) {
            try {
                return Splitter.split(Objects.requireNonNullElse(script, ""), dialect);
            } catch (BadInputException e) {
                first = Objects.requireNonNullElse(first, e);
            }
        }
        throw Objects.requireNonNull(first);
    }
}
