package io.jenkins.plugins.dbt.agent;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.FilePath;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.host.ProfileSecrets;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;

/**
 * Which dbt runs, on which project, with which profiles. Folders are relative to the workspace.
 *
 * @param projectDir null for the workspace itself
 * @param profilesDir null for dbt's default, which looks in the project folder first
 * @param profilesCredentialsId a secret file that stands in for {@code profiles.yml}
 * @param installation null for the dbt on the PATH
 */
public record DbtSetup(
        @CheckForNull String projectDir,
        @CheckForNull String profilesDir,
        @CheckForNull String profilesCredentialsId,
        @CheckForNull String installation) {
    private static final int MOST_PROFILE_BYTES = 1 << 20;

    public void validate() {
        if (profilesDir != null && profilesCredentialsId != null) {
            throw new BadInputException(Messages.DbtSetup_TwoProfiles());
        }
    }

    public FilePath project(BuildContext context) {
        return projectDir == null ? context.workspace() : context.workspace().child(projectDir);
    }

    /** Installs dbt if need be, and puts a secret profile in place until {@link #cleanUp}. */
    public Workspace prepare(BuildContext context, int lane) throws IOException, InterruptedException {
        validate();
        if (!context.launcher().isUnix()) {
            throw new AbortException(Messages.DbtSetup_NeedsUnix(context.node().getDisplayName()));
        }
        String executable = DbtInstallation.executable(installation, context.node(), context.env(), context.listener());
        List<String> secrets = new ArrayList<>(context.secrets());
        FilePath profiles = profilesDir == null ? null : context.workspace().child(profilesDir);
        if (profilesCredentialsId != null) {
            String yaml = readSecretProfile(profilesCredentialsId, context);
            secrets.addAll(ProfileSecrets.of(yaml));
            profiles = secretProfileFolder(context, lane);
            profiles.mkdirs();
            profiles.chmod(0700);
            profiles.child("profiles.yml").write(yaml, StandardCharsets.UTF_8.name());
        }
        FilePath project = project(context);
        return new Workspace(
                project.getRemote(),
                profiles == null ? null : profiles.getRemote(),
                context.scratchFor(project).getRemote(),
                executable,
                context.env(),
                secrets);
    }

    public void cleanUp(BuildContext context, int lane) throws IOException, InterruptedException {
        if (profilesCredentialsId != null) {
            secretProfileFolder(context, lane).deleteRecursive();
        }
    }

    /** The same in every build, so that the next one removes what a crash has left. */
    private FilePath secretProfileFolder(BuildContext context, int lane) throws AbortException {
        return context.scratchFor(project(context)).child("secret-profiles-" + lane);
    }

    private static String readSecretProfile(String id, BuildContext context) throws IOException {
        FileCredentials file = CredentialsProvider.findCredentialById(id, FileCredentials.class, context.build());
        if (file == null) {
            throw new AbortException(Messages.DbtSetup_NoProfile(id));
        }
        CredentialsProvider.track(context.build(), file);
        try (InputStream in = file.getContent()) {
            byte[] bytes = in.readNBytes(MOST_PROFILE_BYTES + 1);
            if (bytes.length > MOST_PROFILE_BYTES) {
                throw new AbortException(Messages.DbtSetup_LargeProfile(id));
            }
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }
}
