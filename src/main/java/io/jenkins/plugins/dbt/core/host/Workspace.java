package io.jenkins.plugins.dbt.core.host;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where and how dbt runs on a host. Folders are absolute paths of that host.
 *
 * @param profilesDir null for dbt's default, which looks in the project folder first
 * @param scratchDir a folder outside the checkout that is kept between runs, one for each project folder
 * @param executable {@code dbt}, or a path to it
 * @param secrets masked in everything that leaves the host, as are the values of {@code DBT_ENV_SECRET_*} in env
 */
public record Workspace(
        String projectDir,
        @CheckForNull String profilesDir,
        String scratchDir,
        String executable,
        Map<String, String> env,
        List<String> secrets) {

    public static final String SECRET_PREFIX = "DBT_ENV_SECRET_";

    public Workspace {
        env = Map.copyOf(env);
        secrets = List.copyOf(secrets);
    }

    /** This workspace with the environment that dbt gets, and with all its secrets in one list. */
    public Workspace forInvocation(@CheckForNull Window window) {
        Map<String, String> variables = new HashMap<>(env);
        // Python would hold back output that goes to a file, and encode it by the agent's locale.
        variables.put("PYTHONUNBUFFERED", "1");
        variables.put("PYTHONIOENCODING", "utf-8");
        if (window != null) {
            variables.putAll(window.variables());
        }
        return new Workspace(projectDir, profilesDir, scratchDir, executable, variables, allSecrets(env, secrets));
    }

    /** The given secrets, and the values of the variables that dbt takes for secrets. */
    public static List<String> allSecrets(Map<String, String> env, List<String> secrets) {
        List<String> all = new ArrayList<>(secrets);
        env.forEach((name, value) -> {
            if (name.startsWith(SECRET_PREFIX)) {
                all.add(value);
            }
        });
        return all;
    }

    public Masker masker() {
        return new Masker(allSecrets(env, secrets));
    }

    /** Leaves out the environment and the secrets. */
    @Override
    public String toString() {
        return "Workspace[" + projectDir + "]";
    }
}
