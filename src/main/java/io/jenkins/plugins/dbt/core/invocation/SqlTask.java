package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.sql.Dialect;
import io.jenkins.plugins.dbt.core.sql.HistoryTable;
import io.jenkins.plugins.dbt.core.sql.Name;
import io.jenkins.plugins.dbt.core.sql.Splitter;
import io.jenkins.plugins.dbt.core.sql.Sql;
import io.jenkins.plugins.dbt.core.sql.Step;
import io.jenkins.plugins.dbt.core.sql.TableName;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * SQL for dbt to run, as a call of one of the macros in the resource folder {@code sql}.
 *
 * @param arguments a JSON object with the macro's arguments by name
 */
public record SqlTask(String macro, String arguments) implements Serializable {

    /** The macros use Python's objects, which the Jinja of dbt 2.0 does not have. */
    static final String NEEDS_VERSION_1 = Texts.text("invocation.sql.needsVersion1");

    private static final String MODEL = """
            {%% if not dbt_version.startswith('1.') %%}{%% do jenkins_refuse(%s) %%}\
            {%% elif execute %%}{%% do %s(**fromjson('%s')) %%}{%% do jenkins_report({'end': true}) %%}{%% endif %%}
            """;

    /** What a dialect makes of a script: its steps, or why it cannot run. */
    private record Reading(List<Step> steps, String problem) {}

    /**
     * A history table is always brought up to date whole, as that adds nothing twice.
     *
     * @param doneNodes the ids of the nodes that succeeded in earlier attempts
     */
    public static SqlTask of(Sql sql, Set<String> doneNodes) {
        HistoryTable history = sql.history();
        if (history != null) {
            return call(
                    "jenkins_history",
                    Map.of(
                            "names", TableName.parse(history.table()).parts(),
                            "column", Name.parse(history.syncedColumn()),
                            "suffix", HistoryTable.SUFFIX));
        }
        Set<String> done = doneNodes.stream().map(NodeIds::name).collect(Collectors.toSet());
        // Only dbt knows the adapter, so the macro gets every dialect's reading, and picks its own.
        Map<Reading, List<String>> adapters = new LinkedHashMap<>();
        for (Dialect dialect : Dialect.values()) {
            adapters.computeIfAbsent(read(sql, dialect, done), reading -> new ArrayList<>())
                    .addAll(dialect.adapters());
        }
        List<Map<String, Object>> readings = new ArrayList<>();
        adapters.forEach((reading, types) ->
                readings.add(Map.of("adapters", types, "steps", reading.steps(), "problem", reading.problem())));
        return call("jenkins_script", Map.of("readings", readings));
    }

    private static Reading read(Sql sql, Dialect dialect, Set<String> done) {
        try {
            return new Reading(Step.remaining(Splitter.split(Objects.toString(sql.script(), ""), dialect), done), "");
        } catch (BadInputException e) {
            return new Reading(List.of(), e.getMessage());
        }
    }

    /**
     * Gives a node for each table, in order: its rows are those with a value in the column, and its message is the
     * newest of these. A table that is not found gives a failed node, and does not keep the others from being read.
     *
     * @param skippedAdapter with a target of this type, dbt does not connect and gives no node
     */
    public static SqlTask poll(List<String> tables, String column, @CheckForNull String skippedAdapter) {
        return call(
                "jenkins_poll",
                Map.of(
                        "tables",
                        tables.stream()
                                .map(table -> TableName.parse(table).parts())
                                .toList(),
                        "column",
                        Name.parse(column),
                        "skipped_adapter",
                        Objects.toString(skippedAdapter, "")));
    }

    private static SqlTask call(String macro, Map<String, Object> arguments) {
        return new SqlTask(macro, Json.MAPPER.valueToTree(arguments).toString());
    }

    /** The model that makes the call. The arguments are one literal, in which nothing can be taken for Jinja. */
    String model() {
        String literal = arguments
                .codePoints()
                .mapToObj(c -> c == ' ' || c < 128 && Character.isLetterOrDigit(c)
                        ? Character.toString(c)
                        : (c < 256 ? "\\x%02x" : "\\U%08x").formatted(c))
                .collect(Collectors.joining());
        return MODEL.formatted(Json.MAPPER.valueToTree(NEEDS_VERSION_1).toString(), macro, literal);
    }
}
