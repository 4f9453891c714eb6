spring.profiles.group.local: dev, verbose
---
spring.config.activate.on-profile: quiet
zoo.jobs: false
---
spring.config.activate.on-profile: verbose
logging.level.zoo: debug
