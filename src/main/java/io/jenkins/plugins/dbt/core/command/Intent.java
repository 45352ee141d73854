package io.jenkins.plugins.dbt.core.command;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a command does to the warehouse, as far as its line tells. */
public record Intent(DbtCommand command) {
    /** Every kind of node that leaves something in the warehouse for its children to read. */
    public static final Set<String> BUILT_TYPES = Set.of("model", "seed", "snapshot", "function");

    private static final Set<String> HARMLESS = Set.of(
            Flags.SELECT,
            Flags.EXCLUDE,
            Flags.SELECTOR,
            Flags.INDIRECT_SELECTION,
            Flags.TARGET,
            Flags.VARS,
            Flags.THREADS);

    /** The kinds of node that the command builds. */
    public Set<String> builtTypes() {
        return switch (command.subcommand()) {
            case BUILD -> BUILT_TYPES;
            case RUN -> Set.of("model");
            case SEED -> Set.of("seed");
            case SNAPSHOT -> Set.of("snapshot");
            default -> Set.of();
        };
    }

    /** Whether it changes nothing but its nodes, and those in a way that only its target and vars decide. */
    public boolean isOrdinary() {
        Subcommand subcommand = command.subcommand();
        return !subcommand.builds()
                || subcommand.canRetry() && command.without(HARMLESS).isBare();
    }

    /** Whether it changes the same nodes whenever it runs on one commit. Its variables must not be expanded yet. */
    public boolean hasFixedSelection(Map<String, String> env) {
        return !command.subcommand().isOneOf(Subcommand.RETRY, Subcommand.RUN_OPERATION)
                && Flags.fromEnvironment(Flags.STATE, env) == null
                && !command.has(Flags.STATE)
                && Flags.SELECTION.stream()
                        .flatMap(flag -> command.values(flag).stream())
                        .noneMatch(value -> value.contains("$") || value.matches(".*(state|result|source_status):.*"));
    }

    /** The command that tries this one's connection. Unlike a plain {@code dbt debug}, it does not ask for git. */
    public DbtCommand connectionTest() {
        return command.as(Subcommand.DEBUG, Flags.CONTEXT).withArguments(List.of("--connection"));
    }

    /** The same for all commands that have this one's target and vars. */
    public String context() {
        return command.value(Flags.TARGET).orElse("") + "\n"
                + command.value(Flags.VARS).orElse("");
    }
}
