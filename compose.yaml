# docker compose up                              serves this computer, at http://localhost:8501
# NEURARIUM_HOST=<its IP address> docker compose up    serves the room, at that address
services:
  neurarium:
    build: .
    ports:
      - "${NEURARIUM_HOST:-127.0.0.1}:8501:8501"
    environment:
      NEURARIUM_LESSONS: /lessons
    volumes:
      - ${NEURARIUM_LESSONS:-./my-lessons}:/lessons:ro
      - compiled:/cache
    read_only: true
    tmpfs:
      - /tmp:size=16m,mode=1777
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    mem_limit: 2g
    restart: unless-stopped
volumes:
  compiled:
