package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.io.Serial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives a digest of the variables that a project and its profiles name in {@code env_var}, with their values, or the
 * empty text if there are none. Two builds of one commit with the same digest run the same SQL on the same warehouse.
 * Secrets do not count, as a bound file has another path in each build. Where it cannot be told which variables are
 * read, the digest is like no other.
 */
public final class VariablesRead implements HostTask<String> {
    @Serial
    private static final long serialVersionUID = 1L;

    static final Pattern CALL = Pattern.compile("env_var\\s*\\(\\s*\\\\?['\"]+(\\w+)");

    /** Any use of {@code env_var} but a call with a literal name. */
    static final Pattern COMPUTED = Pattern.compile("\\benv_var\\b(?!\\s*\\(\\s*\\\\?['\"]+\\w+\\\\?['\"]+\\s*[,)])");

    private final String projectDir;
    private final String profilesDir;
    private final HashMap<String, String> env;

    public VariablesRead(Workspace workspace) {
        projectDir = workspace.projectDir();
        profilesDir = Objects.requireNonNullElse(workspace.profilesDir(), projectDir);
        env = new HashMap<>(workspace.env());
        env.values().removeAll(workspace.secrets());
    }

    @Override
    public String run() {
        try {
            Path project = Path.of(projectDir);
            ProjectJinja jinja = ProjectJinja.of(project, "", true);
            List<String> profiles = profiles();
            if (ProjectSources.hasFarFolders(project) || hasComputedName(jinja) || isAnyUnsure(profiles)) {
                return UUID.randomUUID().toString();
            }
            Map<String, String> read = new TreeMap<>();
            Stream.concat(jinja.files().stream().map(ProjectJinja.Text::content), profiles.stream())
                    .flatMap(text -> CALL.matcher(text).results())
                    .forEach(call -> read.put(call.group(1), env.get(call.group(1))));
            Fingerprint digest = new Fingerprint();
            read.forEach((name, value) -> digest.add(name).add(value));
            return read.isEmpty() ? "" : digest.hex();
        } catch (IOException unreadable) {
            return UUID.randomUUID().toString();
        }
    }

    /** Packages have such names in macros that few projects call. Any macro of the project's own may replace dbt's. */
    private static boolean hasComputedName(ProjectJinja jinja) {
        Stream<ProjectJinja.Text> own =
                jinja.files().stream().filter(text -> !text.file().startsWith("dbt_packages/"));
        return Stream.concat(own, jinja.reached().stream())
                .map(ProjectJinja.Text::content)
                .anyMatch(COMPUTED.asPredicate());
    }

    /** {@link WindowRead} does not see a profile that reads where the window starts. */
    private static boolean isAnyUnsure(List<String> profiles) {
        return profiles.stream().anyMatch(COMPUTED.asPredicate().or(text -> text.contains("DBT_SLOT_START")));
    }

    private List<String> profiles() throws IOException {
        String home = env.getOrDefault("HOME", System.getProperty("user.home"));
        List<String> texts = new ArrayList<>();
        for (String folder :
                Arrays.asList(profilesDir, Flags.fromEnvironment(Flags.PROFILES_DIR, env), home + "/.dbt")) {
            if (folder != null) {
                Optional.ofNullable(
                                Folders.text(Path.of(projectDir).resolve(folder).resolve("profiles.yml")))
                        .ifPresent(texts::add);
            }
        }
        return texts;
    }
}
