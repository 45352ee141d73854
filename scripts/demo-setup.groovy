// Sets Jenkins up for scripts/demo, on every start. Jobs are made only on the first, so that changes to them last.
import hudson.model.AdministrativeMonitor
import hudson.slaves.DumbSlave
import hudson.slaves.JNLPLauncher
import jenkins.model.Jenkins
import jenkins.model.JenkinsLocationConfiguration

def jenkins = Jenkins.get()
JenkinsLocationConfiguration.get().url = System.getProperty('demo.url')
jenkins.numExecutors = 0
AdministrativeMonitor.all().each { it.disable(true) }

def agent = new DumbSlave('local', new File(jenkins.rootDir, 'agent').path, new JNLPLauncher())
agent.numExecutors = 2
agent.labelString = 'dbt'
jenkins.addNode(agent)

// Last, as it tells scripts/demo that all of this worked.
new File(jenkins.rootDir, 'agent.secret').text = agent.computer.jnlpMac
