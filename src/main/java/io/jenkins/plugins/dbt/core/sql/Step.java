package io.jenkins.plugins.dbt.core.sql;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.sql.Statement.Effect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A statement as a run executes it.
 *
 * @param name its number in the script and its title, which make the name of its node
 * @param committedBy the name of the step that ends its transaction, or null if it is in none
 */
public record Step(String name, String sql, @CheckForNull String committedBy) {

    /**
     * The steps that are left: those from the first that was not committed, after the settings that came before it.
     *
     * @param done the names of the steps that succeeded in earlier attempts
     * @throws BadInputException if those left something in their session that the rest may need
     */
    public static List<Step> remaining(List<Statement> statements, Set<String> done) {
        List<Step> all = of(statements);
        Set<String> numbers = done.stream().map(Step::numberIn).collect(Collectors.toSet());
        List<Step> rest = all.stream().dropWhile(step -> step.isAmong(numbers)).toList();
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < all.size() - rest.size() && !rest.isEmpty(); i++) {
            Step step = all.get(i);
            Effect effect = statements.get(i).effect();
            // A setting in a transaction may have been meant for that alone, or have been rolled back with it.
            if (effect == Effect.SESSION_DATA || effect == Effect.SETTING && step.committedBy != null) {
                throw new BadInputException(Texts.text("sql.script.cannotResume", all.size() - rest.size() + 1, i + 1));
            }
            if (effect == Effect.SETTING) {
                steps.add(step);
            }
        }
        steps.addAll(rest);
        return steps;
    }

    private boolean isAmong(Set<String> numbers) {
        return numbers.contains(numberIn(committedBy == null ? name : committedBy));
    }

    /** The part of a step's name that masking leaves alone. */
    public static String numberIn(String name) {
        return name.split(" ", 2)[0];
    }

    private static List<Step> of(List<Statement> statements) {
        int digits = Integer.toString(statements.size()).length();
        List<Step> steps = new ArrayList<>();
        int begun = -1;
        for (Statement statement : statements) {
            String number = Integer.toString(steps.size() + 1);
            String name = "0".repeat(digits - number.length()) + number + " " + statement.title();
            steps.add(new Step(name, statement.text(), null));
            if (statement.effect() == Effect.BEGINS_TRANSACTION && begun < 0) {
                begun = steps.size() - 1;
            } else if (statement.effect() == Effect.ENDS_TRANSACTION && begun >= 0) {
                steps.subList(begun, steps.size()).replaceAll(step -> new Step(step.name, step.sql, name));
                begun = -1;
            }
        }
        return Collections.unmodifiableList(steps);
    }
}
