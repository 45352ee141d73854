package io.jenkins.plugins.dbt.core.source;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Tells whether a project may read the slot's vars. Where it cannot, leaving them out changes no result, and saves dbt
 * the full parse that every new value of {@code --vars} costs. Whatever is in doubt counts as reading them.
 *
 * @param profilesDir null for dbt's default
 */
public record SlotVarSearch(
        DbtCommand command, String projectDir, @CheckForNull String profilesDir, Map<String, String> env)
        implements HostTask<Boolean> {

    private static final Pattern NAME = Pattern.compile("scheduled_for|slot_start|slot_end");

    /**
     * A slot var's name in quotes, {@code var} in any form but a call with a literal name, or a way around {@code var}.
     * A column may well have such a name without quotes.
     */
    static final Pattern MAY_READ = Pattern.compile("(?<=['\"])(?:" + NAME.pattern() + ")|invocation_args_dict"
            + "|cli_vars|\\b(context|builtins)\\s*[\\[.|]|\\bvar\\b(?!\\s*\\(\\s*['\"][\\w:.-]+['\"]\\s*[,)])");

    public SlotVarSearch {
        env = Map.copyOf(env);
    }

    /** For a command that has run, so that the packages are in place. */
    public static SlotVarSearch of(Workspace workspace, DbtCommand command) {
        String folder = command.setting(Flags.PROJECT_DIR, workspace.env()).orElse("");
        String project = folder.startsWith("/") ? folder : workspace.projectDir() + "/" + folder;
        return new SlotVarSearch(command, project, workspace.profilesDir(), workspace.env());
    }

    @Override
    public Boolean run() {
        try {
            return mayReadBesideSources() || anySourceMayRead(Path.of(projectDir));
        } catch (IOException unreadable) {
            return true;
        }
    }

    /** In the command, the profiles, or folders that are not searched. */
    public boolean mayReadBesideSources() {
        Path project = Path.of(projectDir);
        boolean otherProfiles =
                command.has(Flags.PROFILES_DIR) || Flags.fromEnvironment(Flags.PROFILES_DIR, env) != null;
        try {
            return otherProfiles
                    || NAME.matcher(command.display()).find()
                    || MAY_READ.matcher(command.display()).find()
                    || finds(
                            MAY_READ,
                            project.resolve(Objects.requireNonNullElse(profilesDir, ""))
                                    .resolve("profiles.yml"))
                    || ProjectSources.hasFarFolders(project);
        } catch (IOException unreadable) {
            return true;
        }
    }

    private static boolean anySourceMayRead(Path project) throws IOException {
        for (Path file : ProjectSources.list(project)) {
            if (finds(MAY_READ, file)) {
                return true;
            }
        }
        return false;
    }

    private static boolean finds(Pattern pattern, Path file) throws IOException {
        return pattern.matcher(ProjectSources.text(file)).find();
    }
}
