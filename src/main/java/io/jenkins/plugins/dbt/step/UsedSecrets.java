package io.jenkins.plugins.dbt.step;

import com.cloudbees.plugins.credentials.Credentials;
import com.cloudbees.plugins.credentials.CredentialsUseListener;
import com.cloudbees.plugins.credentials.common.PasswordCredentials;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.model.Item;
import hudson.model.Node;
import hudson.model.Run;
import hudson.model.listeners.RunListener;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.host.ProfileSecrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;

/** Remembers the credentials of each build, since {@code dbtRecord} often stands outside the block that bound them. */
@Extension
public final class UsedSecrets implements CredentialsUseListener {
    /** The secrets of one use are read when first needed, and once: a provider may fetch them from a vault. */
    private static final class Use {
        private final Credentials credentials;

        @CheckForNull
        private List<String> secrets;

        Use(Credentials credentials) {
            this.credentials = credentials;
        }

        synchronized List<String> secrets() throws AbortException {
            if (secrets == null) {
                secrets = secretsOf(credentials);
            }
            return secrets;
        }
    }

    /**
     * An entry goes when its build has ended or is unloaded. Credentials are equal by their id, and are kept by identity
     * because their secret may be changed between two uses.
     */
    private final Map<Run<?, ?>, Map<Credentials, Use>> used = new WeakHashMap<>();

    private static UsedSecrets get() {
        return ExtensionList.lookupSingleton(UsedSecrets.class);
    }

    /** The secret texts, the passwords and the secrets in files that the build has used since Jenkins started. */
    static Set<String> of(Run<?, ?> build) throws AbortException {
        Set<String> secrets = new HashSet<>();
        for (Use use : get().usesOf(build)) {
            secrets.addAll(use.secrets());
        }
        return secrets;
    }

    private synchronized List<Use> usesOf(Run<?, ?> build) {
        return List.copyOf(used.getOrDefault(build, Map.of()).values());
    }

    private synchronized void forget(Run<?, ?> build) {
        used.remove(build);
    }

    private static List<String> secretsOf(Credentials credentials) throws AbortException {
        if (credentials instanceof StringCredentials text) {
            return List.of(text.getSecret().getPlainText());
        } else if (credentials instanceof PasswordCredentials login) {
            return List.of(login.getPassword().getPlainText());
        }
        return credentials instanceof FileCredentials file ? secretsIn(file) : List.of();
    }

    /** Those of a profiles.yml or a JSON key. A file that is not YAML is taken for one secret. */
    private static List<String> secretsIn(FileCredentials file) throws AbortException {
        String text;
        try (InputStream content = file.getContent()) {
            text = new String(content.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new AbortException(Messages.UsedSecrets_Unreadable(file.getId(), e.getMessage()));
        }
        try {
            return List.copyOf(ProfileSecrets.of(text));
        } catch (BadInputException notYaml) {
            return List.of(text);
        }
    }

    @Override
    public synchronized void onUse(Credentials credentials, @SuppressWarnings("rawtypes") Run build) {
        used.computeIfAbsent(build, absent -> new IdentityHashMap<>()).computeIfAbsent(credentials, Use::new);
    }

    @Override
    public void onUse(Credentials credentials, Node node) {}

    @Override
    public void onUse(Credentials credentials, Item item) {}

    @Extension
    public static final class Ends extends RunListener<Run<?, ?>> {
        @Override
        public void onFinalized(Run<?, ?> build) {
            get().forget(build);
        }
    }
}
