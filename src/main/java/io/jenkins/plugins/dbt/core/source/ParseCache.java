package io.jenkins.plugins.dbt.core.source;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * dbt's parse cache for a coming slot. It waits outside the target folder, and only an invocation with the same slot,
 * vars, target, variables and {@link ProjectOutline} moves it there. Every method touches the disk, so only a
 * {@link HostTask} calls it.
 *
 * @param parse the command that made the cache, or would have
 * @param env without the secrets, as a bound file has another path each time
 * @param profileFolders all in which dbt may look
 */
public record ParseCache(
        String projectDir, String scratchDir, DbtCommand parse, Map<String, String> env, List<String> profileFolders)
        implements Serializable {
    public static final String FILE = "partial_parse.msgpack";

    private static final String HOME = "~/.dbt";
    private static final String SLOT = "DBT_SCHEDULED_FOR";

    public enum Fit {
        TAKEN,
        /** No cache can serve, as even the newest is of other files. */
        OTHER_FILES,
        NOT_TAKEN
    }

    /** @param log a line that says whether dbt got the cache, or nothing if there was none for this slot */
    public record Offer(Fit fit, String log) {}

    /**
     * What the cache was made from, as digests.
     *
     * @param variables by name: those that the project reads, and dbt's own
     */
    private record Stamp(String command, Map<String, String> variables, String files, String outline) {}

    public ParseCache {
        env = Map.copyOf(env);
        profileFolders = List.copyOf(profileFolders);
    }

    public static ParseCache of(Workspace workspace, DbtCommand parse) {
        Map<String, String> env = new HashMap<>(workspace.env());
        env.values().removeAll(workspace.secrets());
        List<String> folders = new ArrayList<>(List.of(HOME));
        Stream.of(
                        ".",
                        workspace.profilesDir(),
                        parse.setting(Flags.PROFILES_DIR, env).orElse(null))
                .filter(Objects::nonNull)
                .forEach(
                        folder -> folders.add(folder.startsWith("/") ? folder : workspace.projectDir() + "/" + folder));
        return new ParseCache(
                SlotVarSearch.of(workspace, parse).projectDir(), workspace.scratchDir(), parse, env, folders);
    }

    /** A digest of the profiles and of the variables that they read. dbt's own check misses the name of the target. */
    public String profiles() throws IOException {
        Fingerprint digest = new Fingerprint();
        for (String folder : profileFolders) {
            Path place = folder.equals(HOME)
                    ? Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".dbt")
                    : Path.of(folder);
            String text = Objects.requireNonNullElse(Folders.text(place.resolve("profiles.yml")), "");
            digest.add(text);
            VariablesRead.CALL.matcher(text).results().forEach(call -> digest.add(env.get(call.group(1))));
        }
        return digest.hex();
    }

    public void keep(Path cache, Set<String> variablesRead) throws IOException {
        Folders.delete(folder());
        Files.move(cache, Files.createDirectories(folder()).resolve(FILE));
        ProjectOutline outline = new ProjectOutline(Path.of(projectDir));
        Stamp stamp = new Stamp(command(), variables(variablesRead), outline.stamps(), outline.digest());
        Path written = Files.write(folder().resolve("stamp.new"), Json.MAPPER.writeValueAsBytes(stamp));
        Files.move(written, stampFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Hands the cache to dbt if it fits. */
    public Offer offerTo(Path target) throws IOException {
        String text = Folders.text(stampFile());
        Stamp made = text == null ? null : Json.MAPPER.readValue(text, Stamp.class);
        if (made == null || !digest(env.get(SLOT)).equals(made.variables().get(SLOT))) {
            return new Offer(Fit.NOT_TAKEN, "");
        }
        Offer offer = judge(made);
        if (offer.fit() == Fit.TAKEN) {
            Files.move(
                    folder().resolve(FILE),
                    Files.createDirectories(target).resolve(FILE),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        Folders.delete(folder());
        return new Offer(offer.fit(), offer.log() + "\n");
    }

    private Offer judge(Stamp made) throws IOException {
        for (Map.Entry<String, String> now :
                variables(made.variables().keySet()).entrySet()) {
            if (!now.getValue().equals(made.variables().get(now.getKey()))) {
                return new Offer(Fit.NOT_TAKEN, Texts.text("source.stale.variable", now.getKey()));
            }
        }
        if (!command().equals(made.command())) {
            return new Offer(Fit.NOT_TAKEN, Texts.text("source.stale.command"));
        }
        ProjectOutline outline = new ProjectOutline(Path.of(projectDir));
        if (outline.stamps().equals(made.files())) {
            return new Offer(Fit.TAKEN, Texts.text("source.way.ahead"));
        }
        return outline.digest().equals(made.outline())
                ? new Offer(Fit.TAKEN, Texts.text("source.way.aheadButForSql"))
                : new Offer(Fit.OTHER_FILES, Texts.text("source.stale.files"));
    }

    private Map<String, String> variables(Set<String> names) {
        Map<String, String> variables = new TreeMap<>();
        names.forEach(name -> variables.put(name, digest(env.get(name))));
        env.forEach((name, value) -> {
            if (name.startsWith("DBT_")) {
                variables.put(name, digest(value));
            }
        });
        return variables;
    }

    private String command() throws IOException {
        return digest(parse.display() + profiles());
    }

    private static String digest(@CheckForNull String text) {
        return new Fingerprint().add(text).add(Boolean.toString(text == null)).hex();
    }

    private Path folder() {
        return Path.of(scratchDir, "parsed-ahead");
    }

    private Path stampFile() {
        return folder().resolve("stamp.json");
    }
}
