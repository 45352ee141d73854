package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.core.source.ProjectSources;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Chooses how the slot gets into {@code --vars}. dbt parses the whole project whenever they change, so they are kept
 * constant wherever that gives the same result. The cache then serves only while the project's files and variables
 * are as they were, since a full parse would notice more than dbt's own check does.
 *
 * @param command as it was written, without the slot
 * @param ahead names the parse that the command would need with the slot written out; null if it has an unknown flag
 */
record SlotPassing(
        DbtCommand command, @CheckForNull ParseCache ahead, SlotVarSearch search, String target, String laneFolder)
        implements HostTask<SlotPassing.Choice> {

    /** How long a command with an unknown flag keeps the others of its job from using vars that it would replace. */
    private static final Duration MIXED = Duration.ofDays(2);

    private static final Choice NOT_READ = new Choice(
            Way.LEFT_OUT,
            "Nothing in the project reads the slot's vars. They are left out, so dbt keeps its parse cache.\n");

    enum Way {
        WRITTEN_OUT,
        /** dbt parses the files that read the variables again. */
        FROM_VARIABLES,
        /** The vars are empty while dbt parses, so it parses nothing again. */
        WHEN_COMPILED,
        LEFT_OUT;

        Map<String, String> vars(Window window) {
            return switch (this) {
                case WRITTEN_OUT -> window.vars();
                case FROM_VARIABLES -> window.references("{{ env_var('%s') }}");
                case WHEN_COMPILED -> window.references("{{ '' if execute is false else env_var('%s') }}");
                case LEFT_OUT -> Map.of();
            };
        }

        boolean refersToVariables() {
            return this == FROM_VARIABLES || this == WHEN_COMPILED;
        }
    }

    /** @param log whole lines that say which way it is, and why */
    record Choice(Way way, String log) implements Serializable {}

    /** What was found in the files, which is kept until one of them changes. */
    private record Survey(String files, ParseInputs inputs) {}

    /** @param onlyIfRead chooses just between the slot written out and none, and leaves dbt's cache alone */
    static Choice choose(HostLink link, Workspace workspace, Site site, Request request, boolean onlyIfRead)
            throws IOException {
        DbtCommand written = request.command();
        DbtCommand withSlot = request.commandWithWindow();
        SlotVarSearch search = SlotVarSearch.of(workspace, written);
        Choice asItIs = new Choice(Way.WRITTEN_OUT, "");
        if (onlyIfRead && !request.eventTime() && !withSlot.equals(written)) {
            return link.call(search) ? asItIs : NOT_READ;
        }
        if (request.window() == null || !written.subcommand().needsPackages()) {
            return asItIs;
        }
        ParseCache ahead = ParseAhead.parseFor(withSlot)
                .map(parse -> ParseCache.of(workspace, parse))
                .orElse(null);
        String lane = workspace.scratchDir() + "/" + Prepare.LANE_PREFIX + request.lane();
        return link.call(new SlotPassing(written, ahead, search, site.target(), lane));
    }

    @Override
    public Choice run() throws IOException {
        Path mixed = Path.of(laneFolder, "unknown-flag");
        if (ahead == null) {
            Files.writeString(mixed, "");
            return writtenOut("", "the command has a flag that may bear on parsing");
        }
        String log = ahead.offerTo(Path.of(target));
        String thisSlot = "slot "
                + new Fingerprint()
                        .add(ahead.parse().display())
                        .add(ahead.env().get("GIT_COMMIT"))
                        .add(ahead.profiles())
                        .hex();
        if (log.equals(ParseCache.TAKEN)) {
            Files.writeString(stamp(), thisSlot);
            return new Choice(Way.WRITTEN_OUT, log);
        }
        if (log.isEmpty() && thisSlot.equals(Folders.text(stamp()))) {
            return new Choice(Way.WRITTEN_OUT, "dbt's parse cache was made for this slot, by an earlier command.\n");
        }
        if (mixed.toFile().lastModified() > System.currentTimeMillis() - MIXED.toMillis()) {
            return writtenOut(log, "another command here has a flag that may bear on parsing");
        }
        if (search.mayReadBesideSources()) {
            return writtenOut(log, "the command, the profile or a folder outside the project may read it");
        }
        Survey survey = survey();
        ParseInputs inputs = survey.inputs();
        Optional<String> doubt = Optional.ofNullable(inputs.doubt()).or(() -> Optional.ofNullable(inputs.slotDoubt()));
        if (doubt.isPresent()) {
            return writtenOut(log, doubt.get());
        }
        Path cache = Path.of(target, ParseCache.FILE);
        if (inputs.readsSlot() && !Files.exists(cache)) {
            Choice choice = writtenOut(log, "this dbt has left no parse cache");
            Files.writeString(stamp(), thisSlot);
            return choice;
        }
        Fingerprint state = new Fingerprint().add(survey.files()).add(ahead.profiles());
        inputs.variables().stream()
                .filter(name -> !Window.VARIABLES.contains(name))
                .sorted()
                .forEach(name -> state.add(name).add(ahead.env().get(name)));
        String now = state.hex();
        if (!now.equals(Folders.text(stamp()))) {
            Files.deleteIfExists(cache);
            Files.writeString(stamp(), now);
        }
        if (!inputs.readsSlot()) {
            return new Choice(Way.LEFT_OUT, log + NOT_READ.log());
        }
        String refer = log + "The slot's vars refer to its variables";
        return inputs.onlyPrintsSlot()
                ? new Choice(Way.WHEN_COMPILED, refer + " and only stand in SQL, so dbt keeps its parse cache.\n")
                : new Choice(Way.FROM_VARIABLES, refer + ", so dbt parses only the files that read them.\n");
    }

    private Choice writtenOut(String log, String why) throws IOException {
        Files.deleteIfExists(stamp());
        return new Choice(
                Way.WRITTEN_OUT, log + "The slot is written into --vars, which costs a full parse: " + why + ".\n");
    }

    private Survey survey() throws IOException {
        Path project = Path.of(search.projectDir());
        Fingerprint files = new Fingerprint().add(command.value(Flags.VARS).orElse(""));
        for (Path file : ProjectSources.list(project).stream().sorted().toList()) {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            files.add(file + " " + facts.size() + " " + facts.lastModifiedTime());
        }
        String now = files.hex();
        Path kept = Path.of(laneFolder, "survey-3.json");
        String text = Folders.text(kept);
        Survey survey = text == null ? null : Json.MAPPER.readValue(text, Survey.class);
        if (survey == null || !Objects.equals(survey.files(), now)) {
            survey = new Survey(now, ParseInputs.of(project, command));
            Path written = Files.write(Path.of(laneFolder, "survey.new"), Json.MAPPER.writeValueAsBytes(survey));
            Files.move(written, kept, StandardCopyOption.ATOMIC_MOVE);
        }
        return survey;
    }

    /** Says what the cache in the target folder was made from. */
    private Path stamp() {
        return Path.of(laneFolder, "parsed-" + new Fingerprint().add(target).hex());
    }
}
