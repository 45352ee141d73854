package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.core.source.ProjectOutline;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Chooses how the slot gets into {@code --vars}. dbt parses the whole project whenever they change, so they are kept
 * constant wherever that gives the same result. The cache then serves only while the {@link ProjectOutline} and the
 * variables are as they were, since a full parse would notice more than dbt's own check does.
 *
 * @param command as it was written, without the slot
 * @param ahead names the parse that the command would need with the slot written out; null if it has an unknown flag
 */
record SlotPassing(
        DbtCommand command, @CheckForNull ParseCache ahead, SlotVarSearch search, String target, String laneFolder)
        implements HostTask<SlotPassing.Choice> {

    /** How long a command with an unknown flag keeps the others of its job from using vars that it would replace. */
    private static final Duration MIXED = Duration.ofDays(2);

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

        /** For the log. That of a slot written out depends on the reason. */
        String line() {
            return switch (this) {
                case WRITTEN_OUT -> "";
                case FROM_VARIABLES -> Texts.text("source.way.fromVariables") + "\n";
                case WHEN_COMPILED -> Texts.text("source.way.whenCompiled") + "\n";
                case LEFT_OUT -> Texts.text("source.way.leftOut") + "\n";
            };
        }

        boolean refersToVariables() {
            return this == FROM_VARIABLES || this == WHEN_COMPILED;
        }
    }

    /**
     * @param log whole lines that say which way it is, and why
     * @param stamp to be run after dbt, if the cache is to serve the next slot
     */
    record Choice(Way way, String log, @CheckForNull CacheStamp stamp) implements Serializable {
        Choice(Way way, String log) {
            this(way, log, null);
        }
    }

    /** What was found in the files, which is kept until one of them changes. */
    private record Survey(String files, String outline, ParseInputs inputs) {}

    /** @param onlyIfRead chooses just between the slot written out and none, and leaves dbt's cache alone */
    static Choice choose(HostLink link, Workspace workspace, Site site, Request request, boolean onlyIfRead)
            throws IOException {
        DbtCommand written = request.command();
        DbtCommand withSlot = request.commandWithWindow();
        SlotVarSearch search = SlotVarSearch.of(workspace, written);
        Choice asItIs = new Choice(Way.WRITTEN_OUT, "");
        if (onlyIfRead && !request.eventTime() && !withSlot.equals(written)) {
            return link.call(search) ? asItIs : new Choice(Way.LEFT_OUT, Way.LEFT_OUT.line());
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
            return writtenOut("", Texts.text("source.why.flag"));
        }
        ParseCache.Offer offer = ahead.offerTo(Path.of(target));
        String log = offer.log();
        String thisSlot = "slot "
                + new Fingerprint()
                        .add(ahead.parse().display())
                        .add(ahead.env().get("GIT_COMMIT"))
                        .add(ahead.profiles())
                        .hex();
        if (offer.fit() == ParseCache.Fit.OTHER_FILES) {
            Files.deleteIfExists(Path.of(target, ParseCache.FILE));
        }
        if (offer.fit() != ParseCache.Fit.NOT_TAKEN) {
            noteCommit();
            Files.writeString(stamp(), thisSlot);
            return new Choice(Way.WRITTEN_OUT, log);
        }
        if (log.isEmpty() && thisSlot.equals(Folders.text(stamp()))) {
            return new Choice(Way.WRITTEN_OUT, Texts.text("source.way.earlierCommand") + "\n");
        }
        if (mixed.toFile().lastModified() > System.currentTimeMillis() - MIXED.toMillis()) {
            return writtenOut(log, Texts.text("source.why.flagOfAnother"));
        }
        if (search.mayReadBesideSources()) {
            return writtenOut(log, Texts.text("source.why.readElsewhere"));
        }
        Survey survey = survey();
        ParseInputs inputs = survey.inputs();
        Optional<String> doubt = Optional.ofNullable(inputs.doubt()).or(() -> Optional.ofNullable(inputs.slotDoubt()));
        if (doubt.isPresent()) {
            return writtenOut(log, doubt.get());
        }
        if (inputs.readsSlot() && !Files.exists(Path.of(target, ParseCache.FILE))) {
            Choice choice = writtenOut(log, Texts.text("source.why.cacheMissing"));
            Files.writeString(stamp(), thisSlot);
            return choice;
        }
        return constant(survey, ahead, log);
    }

    /** Keeps the vars constant, and drops dbt's cache unless it was made from what there is now. */
    private Choice constant(Survey survey, ParseCache parse, String log) throws IOException {
        ParseInputs inputs = survey.inputs();
        Fingerprint state = new Fingerprint().add(survey.outline()).add(parse.profiles());
        inputs.variables().stream()
                .filter(name -> !Window.VARIABLES.contains(name))
                .sorted()
                .forEach(name -> state.add(name).add(parse.env().get(name)));
        Path cache = Path.of(target, ParseCache.FILE);
        CacheStamp stamp = new CacheStamp(stamp().toString(), cache.toString(), state.hex());
        Way way = !inputs.readsSlot() ? Way.LEFT_OUT : inputs.onlyPrintsSlot() ? Way.WHEN_COMPILED : Way.FROM_VARIABLES;
        if (stamp.holds()) {
            return new Choice(way, log + way.line(), stamp);
        }
        Files.deleteIfExists(stamp());
        Files.deleteIfExists(cache);
        return new Choice(way, log + way.line() + Texts.text("source.stale.cache") + "\n", stamp);
    }

    private Choice writtenOut(String log, String why) throws IOException {
        Files.deleteIfExists(stamp());
        // A slot that is run again with new code has the same vars, so dbt would parse only in part.
        String commit = search.env().get("GIT_COMMIT");
        if (commit != null && !commit.equals(Folders.text(commitNote()))) {
            Files.deleteIfExists(Path.of(target, ParseCache.FILE));
            noteCommit();
        }
        return new Choice(Way.WRITTEN_OUT, log + Texts.text("source.way.writtenOut", why) + "\n");
    }

    private Survey survey() throws IOException {
        Path project = Path.of(search.projectDir());
        ProjectOutline outline = new ProjectOutline(project);
        String now = new Fingerprint()
                .add(command.value(Flags.VARS).orElse(""))
                .add(outline.stamps())
                .hex();
        Path kept = Path.of(laneFolder, "survey-3.json");
        String text = Folders.text(kept);
        Survey survey = text == null ? null : Json.MAPPER.readValue(text, Survey.class);
        if (survey == null || !Objects.equals(survey.files(), now)) {
            survey = new Survey(now, outline.digest(), ParseInputs.of(project, command));
            Path written = Files.write(Path.of(laneFolder, "survey.new"), Json.MAPPER.writeValueAsBytes(survey));
            Files.move(written, kept, StandardCopyOption.ATOMIC_MOVE);
        }
        return survey;
    }

    private void noteCommit() throws IOException {
        Files.writeString(commitNote(), search.env().getOrDefault("GIT_COMMIT", ""));
    }

    /** Has the commit for which a slot was last written out. */
    private Path commitNote() {
        return Path.of(stamp() + "_commit");
    }

    /** Says what the cache in the target folder was made from. */
    private Path stamp() {
        return Path.of(laneFolder, "parsed-" + new Fingerprint().add(target).hex());
    }
}
