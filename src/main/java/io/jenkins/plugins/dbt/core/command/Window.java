package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The stretch of time that a run is for.
 *
 * @param start the previous slot, if there is one
 * @param end the run's own slot
 */
public record Window(@CheckForNull Instant start, Instant end) implements Serializable {
    /** The names of the variables that a whole window has. */
    public static final Set<String> VARIABLES =
            Set.copyOf(new Window(Instant.EPOCH, Instant.EPOCH).variables().keySet());

    /** The window as dbt vars, to the second. */
    public Map<String, String> vars() {
        Map<String, String> vars = new LinkedHashMap<>();
        vars.put("scheduled_for", text(end));
        if (start != null) {
            vars.put("slot_start", text(start));
        }
        vars.put("slot_end", text(end));
        return vars;
    }

    /** The window as the environment variables DBT_SCHEDULED_FOR, DBT_SLOT_START and DBT_SLOT_END. */
    public Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        vars().forEach((name, value) -> variables.put(variable(name), value));
        return variables;
    }

    /** The same vars for every window with a start: the Jinja, with each of the {@link #variables} for its %s. */
    public Map<String, String> references(String jinja) {
        Map<String, String> references = vars();
        references.replaceAll((name, value) -> jinja.formatted(variable(name)));
        return references;
    }

    private static String variable(String var) {
        return "DBT_" + var.toUpperCase(Locale.ROOT);
    }

    /** The flags that bound microbatch models. There are none for a window without a start or a length. */
    public List<Argument> eventTimeFlags() {
        if (start == null || start.getEpochSecond() >= end.getEpochSecond()) {
            return List.of();
        }
        // dbt reads these as UTC, and refuses a zone.
        return List.of(
                Argument.of(Flags.EVENT_TIME_START, text(start).replace("Z", "")),
                Argument.of(Flags.EVENT_TIME_END, text(end).replace("Z", "")));
    }

    private static String text(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
