package io.jenkins.plugins.dbt.core.source;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Json;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * dbt's parse cache for a coming slot. It waits outside the target folder, and only an invocation with the same slot,
 * commit, vars, target and variables moves it there. Every method touches the disk, so only a {@link HostTask} calls it.
 *
 * @param parse the command that made the cache, or would have
 * @param env without the secrets, as a bound file has another path each time
 * @param profileFolders all in which dbt may look
 */
public record ParseCache(String scratchDir, DbtCommand parse, Map<String, String> env, List<String> profileFolders)
        implements Serializable {
    public static final String FILE = "partial_parse.msgpack";
    public static final String TAKEN =
            "The project was parsed ahead of the slot, with the same commit, vars and variables.\n";

    private static final String HOME = "~/.dbt";
    private static final String SLOT = "DBT_SCHEDULED_FOR";

    /**
     * What the cache was made from, as digests.
     *
     * @param variables by name: those that the project reads, dbt's own, and {@code GIT_COMMIT}
     */
    private record Stamp(String command, Map<String, String> variables) {}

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
        return new ParseCache(workspace.scratchDir(), parse, env, folders);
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
        Set<String> names = new TreeSet<>(variablesRead);
        names.add("GIT_COMMIT");
        Path written = Files.write(folder().resolve("stamp.new"), Json.MAPPER.writeValueAsBytes(stamp(names)));
        Files.move(written, stampFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Hands the cache to dbt if it fits. Gives a line for the log, or nothing if there is no cache for this slot. */
    public String offerTo(Path target) throws IOException {
        String text = Folders.text(stampFile());
        Stamp made = text == null ? null : Json.MAPPER.readValue(text, Stamp.class);
        if (made == null || !digest(env.get(SLOT)).equals(made.variables().get(SLOT))) {
            return "";
        }
        Optional<String> change = change(made, stamp(made.variables().keySet()));
        if (change.isEmpty()) {
            Files.move(
                    folder().resolve(FILE),
                    Files.createDirectories(target).resolve(FILE),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        Folders.delete(folder());
        return change.map("The parse from before the slot is not used, as %s has changed.\n"::formatted)
                .orElse(TAKEN);
    }

    private static Optional<String> change(Stamp made, Stamp now) {
        return now.variables().keySet().stream()
                .filter(name -> !Objects.equals(
                        now.variables().get(name), made.variables().get(name)))
                .findFirst()
                .map(name -> name.equals("GIT_COMMIT") ? "the commit" : "the variable " + name)
                .or(() -> Optional.of("the command or the profile")
                        .filter(any -> !made.command().equals(now.command())));
    }

    private Stamp stamp(Set<String> names) throws IOException {
        Map<String, String> variables = new TreeMap<>();
        names.forEach(name -> variables.put(name, digest(env.get(name))));
        env.forEach((name, value) -> {
            if (name.startsWith("DBT_")) {
                variables.put(name, digest(value));
            }
        });
        return new Stamp(digest(parse.display() + profiles()), variables);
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
