package io.jenkins.plugins.dbt.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.Credentials;
import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.cloudbees.plugins.credentials.domains.HostnameSpecification;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.FilePath;
import hudson.ProxyConfiguration;
import hudson.model.Fingerprint;
import java.util.List;
import org.jenkinsci.plugins.gitclient.GitHostKeyVerificationConfiguration;
import org.jenkinsci.plugins.gitclient.verifier.ManuallyProvidedKeyVerificationStrategy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a repository is reached: credentials, SSH and the proxy. */
@Tag("slow")
class GitAccessTest extends WithCheckout {
    @Test
    void aWrongAddressFailsWithTheCauseAndShowsNoSecret() throws Exception {
        String stopped;
        try (GitServer server = new GitServer(repo, "jenkins", "right")) {
            stopped = server.url();
        }

        failureOf(folder.resolve("nothing").toString(), "", null).hasMessageContaining("There is no Git repository at");
        failureOf(" ", "", null).hasMessageContaining("missing or not valid");
        failureOf(stopped.replace("//", "//s3cret@"), "", null)
                .hasMessageContaining(stopped + " cannot be reached")
                .hasMessageNotContaining("s3cret");
        failureOf(stopped.replace("//", "//me:s3cret/@"), "", null)
                .hasMessageContaining("holds a password")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void usesAndTracksTheCredentialsThatTheBuildMayUse() throws Exception {
        Credentials right = store(CredentialsScope.GLOBAL, "right", "right");
        store(CredentialsScope.GLOBAL, "wrong", "s3cret");
        store(CredentialsScope.SYSTEM, "system", "right");

        try (GitServer server = new GitServer(repo, "jenkins", "right")) {
            failureOf(server.url(), "", null).hasMessageContaining("asks for credentials");
            failureOf(server.url(), "", "wrong")
                    .hasMessageContaining("refused the credentials \"wrong\"")
                    .hasMessageNotContaining("s3cret");
            failureOf(server.url(), "", "system")
                    .hasMessageContaining("\"system\" do not exist, or this job may not use them");
            assertThat(checkout(new GitCheckout(server.url(), "", "right"), null))
                    .isEqualTo(repo.head());
        }
        assertThat(CredentialsProvider.getFingerprintOf(right))
                .extracting(Fingerprint::getJobs)
                .isEqualTo(List.of(build.getParent().getFullName()));
    }

    @Test
    void goesThroughTheProxyOfJenkinsWithItsLoginUnlessTheHostIsExcepted() throws Exception {
        store(CredentialsScope.GLOBAL, "proxied", "right");
        try (GitTlsServer server = new GitTlsServer(repo, "jenkins", "right");
                TunnelProxy proxy = new TunnelProxy(server.port(), "gate", "letmein")) {
            server.beTrustedBy(workspace.getChannel());
            GitCheckout checkout = new GitCheckout(server.url(), "", "proxied");
            jenkins.jenkins.setProxy(new ProxyConfiguration("127.0.0.1", proxy.port(), "gate", "s3cret"));
            failureOf(server.url(), "", "proxied")
                    .hasMessageContainingAll("The proxy asks for a login", "127.0.0.1:" + proxy.port())
                    .hasMessageNotContaining("s3cret");

            jenkins.jenkins.setProxy(new ProxyConfiguration("127.0.0.1", proxy.port(), "gate", "letmein"));
            failureOf(server.url(), "", null).hasMessageContaining("asks for credentials");
            failureOf(server.url(), "mian", "proxied").hasMessageContaining("its branches: main.");
            assertThat(checkout(checkout, null)).isEqualTo(repo.head());
            assertThat(files.resolve("a.sql")).hasContent("one");
            int tunnels = proxy.tunnels();
            assertThat(tunnels).isPositive();

            jenkins.jenkins.setProxy(new ProxyConfiguration("127.0.0.1", proxy.port(), "gate", "letmein", "127.*"));
            assertThat(checkout(checkout, null)).isEqualTo(repo.head());
            assertThat(proxy.tunnels()).isEqualTo(tunnels);
        } finally {
            jenkins.jenkins.setProxy(null);
        }
    }

    @Test
    void fetchesOverSshFromATrustedHostWithItsKey() throws Exception {
        try (GitSshServer server = new GitSshServer();
                GitSshServer other = new GitSshServer()) {
            storeKey("key", server.privateKey(), GitSshServer.PASSPHRASE);
            storeKey("other-key", other.privateKey(), GitSshServer.PASSPHRASE);
            storeKey("locked-key", server.privateKey(), "s3cret");
            storeKey("no-key", server.knownHost(), "");
            GitHostKeyVerificationConfiguration.get()
                    .setSshHostKeyVerificationStrategy(new ManuallyProvidedKeyVerificationStrategy(server.knownHost()));
            String url = server.url(repo);

            assertThat(checkout(new GitCheckout(url, "", "key"), null)).isEqualTo(repo.head());
            failureOf(url, "gone", "key").hasMessageContaining("Choose one of its branches: main.");
            failureOf(url, "", null).hasMessageContaining("asks for credentials");
            failureOf(url, "", "other-key").hasMessageContaining("refused the credentials \"other-key\"");
            failureOf(url, "", "locked-key").hasMessageContaining("passphrase").hasMessageNotContaining("s3cret");
            failureOf(url, "", "no-key").hasMessageContaining("credentials \"no-key\"");
            failureOf(other.url(repo), "", "other-key").hasMessageContaining("is not trusted");
        }
    }

    @Test
    void theDomainOfCredentialsHoldsForAShortSshAddress() throws Exception {
        new SystemCredentialsProvider.StoreImpl()
                .addDomain(
                        new Domain("elsewhere", "", List.of(new HostnameSpecification("example.com", ""))),
                        new UsernamePasswordCredentialsImpl(CredentialsScope.GLOBAL, "elsewhere", null, "git", "pw"));

        // The workspace has the commit, so nothing is fetched.
        String commit = checkout("", null);

        assertThat(checkout(new GitCheckout("git@example.com:shop.git", "", "elsewhere"), commit))
                .isEqualTo(commit);
        assertThatThrownBy(() -> checkout(new GitCheckout("git@example.org:shop.git", "", "elsewhere"), commit))
                .hasMessageContaining("this job may not use them");
    }

    private static void storeKey(String id, String key, String passphrase) {
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .add(new BasicSSHUserPrivateKey(
                        CredentialsScope.GLOBAL,
                        id,
                        "git",
                        new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(key),
                        passphrase,
                        ""));
    }

    @Test
    void aFolderOnTheControllerNeedsTheGitPluginsSwitch() throws Exception {
        workspace = new FilePath(files.toFile());
        for (String url : List.of(repo.url(), repo.folder().toString(), "file:" + repo.folder(), "../shop")) {
            failureOf(url, "", null).hasMessageContaining(GitCheckout.ALLOW_LOCAL_CHECKOUT);
        }

        System.setProperty(GitCheckout.ALLOW_LOCAL_CHECKOUT, "true");
        try {
            assertThat(checkout("", null)).isEqualTo(repo.head());
        } finally {
            System.clearProperty(GitCheckout.ALLOW_LOCAL_CHECKOUT);
        }
    }
}
