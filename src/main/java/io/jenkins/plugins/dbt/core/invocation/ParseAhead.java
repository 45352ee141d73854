package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Has dbt parse a project before the slot. A slot in {@code --vars} otherwise costs each run a full parse. It is done
 * only where the result is bound to be that of the run's own parse, and it connects to no warehouse.
 */
public final class ParseAhead {
    /** The flags that the parse gets too. */
    private static final Set<String> SHARED =
            Set.of(Flags.PROJECT_DIR, Flags.PROFILES_DIR, Flags.PROFILE, Flags.TARGET, Flags.VARS, Flags.THREADS);

    /** The flags that are known to play no part in parsing. The empty one is the macro of {@code run-operation}. */
    private static final Set<String> IRRELEVANT = Set.of(
            Flags.SELECT,
            Flags.EXCLUDE,
            Flags.SELECTOR,
            Flags.FULL_REFRESH,
            Flags.EVENT_TIME_START,
            Flags.EVENT_TIME_END,
            Flags.INDIRECT_SELECTION,
            Flags.ARGS,
            "--fail-fast",
            "");

    private static final String TARGET = "ahead";

    /** Gives the variables that the parse reads, or refuses a project that is not to be parsed ahead. */
    record Inspect(SlotVarSearch search) implements HostTask<TreeSet<String>> {
        @Override
        public TreeSet<String> run() throws IOException {
            ParseInputs inputs = ParseInputs.of(Path.of(search.projectDir()), search.command());
            if (inputs.doubt() != null) {
                throw new BadInputException(inputs.doubt() + ".");
            }
            if (!inputs.readsSlot() && inputs.slotDoubt() == null && !search.mayReadBesideSources()) {
                throw new BadInputException(Texts.text("source.why.needless"));
            }
            return new TreeSet<>(inputs.variables());
        }
    }

    record Keep(ParseCache cache, ControlFolder control, Set<String> variables) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            Path file = control.file(TARGET).resolve(ParseCache.FILE);
            if (!Files.exists(file)) {
                throw new BadInputException(Texts.text("source.why.noCache"));
            }
            cache.keep(file, variables);
            return true;
        }
    }

    private ParseAhead() {}

    /** The first of a plan's commands that parses the project. Those after it use its cache. */
    public static Optional<DbtCommand> firstToParse(List<DbtCommand> plan) {
        return plan.stream()
                .filter(command -> command.subcommand().needsPackages())
                .findFirst();
    }

    /** Empty if the command has a flag that may bear on parsing, such as {@code --warn-error}. */
    static Optional<DbtCommand> parseFor(DbtCommand command) {
        Set<String> known = new HashSet<>(SHARED);
        known.addAll(IRRELEVANT);
        boolean fits = command.subcommand().needsPackages()
                && command.subcommand() != Subcommand.RETRY
                && command.without(known).isBare();
        return fits ? Optional.of(command.as(Subcommand.PARSE, SHARED)) : Optional.empty();
    }

    /** The parse with a target folder of its own, so that the last run's artifacts stay. */
    static DbtCommand aside(DbtCommand parse, Site site) {
        return site.place(parse)
                .with(List.of(
                        Argument.of(Flags.TARGET_PATH, site.controlPath() + "/" + TARGET),
                        Argument.of("--no-write-json")));
    }
}
